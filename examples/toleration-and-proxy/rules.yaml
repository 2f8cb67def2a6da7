# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
rules:
  - name: batch-nodes-and-proxy
    match:
      - {group: apps, kind: Deployment, resource: deployments}
    setFields:
      fields:
        - field: spec.template.spec.tolerations
          append: [{key: batch, operator: Exists}]
        # A container that sets HTTPS_PROXY itself keeps its own.
        - field: "spec.template.spec.containers[*].env"
          append: [{name: HTTPS_PROXY, value: "http://proxy.example.com:3128"}]
