# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: toleration-and-proxy}
rules:
  - name: batch-nodes-and-proxy
    match:
      - {group: apps, kind: Deployment, resource: deployments}
    setFields:
      fields:
        - field: spec.template.spec.tolerations
          append: [{key: batch, operator: Exists}]
        # A container that sets HTTPS_PROXY or https_proxy in env keeps its own. No rule can see one that comes from
        # envFrom or the image, and this beats those. Append a NO_PROXY too if the containers call the API server.
        - field: "spec.template.spec.containers[*].env"
          append: [{name: HTTPS_PROXY, value: "http://proxy.example.com:3128"}]
          when: [{field: "spec.template.spec.containers[*].env[*].name", operator: NotIn, values: [https_proxy]}]
