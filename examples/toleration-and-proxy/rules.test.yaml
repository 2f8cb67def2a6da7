# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: adds both, and keeps the container's own variables
    object: input.yaml
    expect:
      fields:
        spec.template.spec.tolerations: [{key: batch, operator: Exists}]
        spec.template.spec.containers[*].env[name=HTTPS_PROXY].value: http://proxy.example.com:3128
        spec.template.spec.containers[*].env[name=MODE].value: live

  - name: keeps a container's own proxy
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop}
      spec: {template: {spec: {containers: [{name: web, env: [{name: HTTPS_PROXY, value: mine}]}]}}}
    expect:
      fields:
        spec.template.spec.containers[0].env: [{name: HTTPS_PROXY, value: mine}]

  - name: adds nothing twice
    object: output.yaml
    expect: {unchanged: true}
