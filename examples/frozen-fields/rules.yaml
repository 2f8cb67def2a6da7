# Freezes what decides a workload's rights, and all of a pinned Deployment but its size.
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: frozen-fields}
rules:
  - name: service-account
    match:
      - { group: apps, kind: Deployment, resource: deployments }
    setOnce:
      fields: [spec.template.spec.serviceAccountName]
      from: create # a Deployment that named no account cannot gain one
      exemptUsers: [platform-admin]

  - name: argocd-project
    match:
      - { group: argoproj.io, kind: Application, resource: applications }
    setOnce:
      fields: [spec.project]
      from: create
      exemptUsers: [platform-admin]

  - name: pinned-spec
    match:
      - { group: apps, kind: Deployment, resource: deployments }
    objectSelector: { matchLabels: { example.com/pinned: "true" } }
    setOnce:
      fields: [spec]
      except: [spec.replicas]
      exemptUsers: [platform-admin]
