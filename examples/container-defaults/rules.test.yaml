# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: gives requests only to a container with no limits
    object: input.yaml
    expect:
      fields:
        spec.template.spec.containers[name=web].resources.requests: {cpu: 100m, memory: 128Mi}
        spec.template.spec.containers[name=cache].resources.requests: null
        spec.template.spec.containers[*].securityContext.runAsNonRoot: true
        spec.template.spec.containers[*].securityContext.capabilities.drop: [ALL]

  - name: overwrites a Pod's privilege, and keeps its request
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - {name: web, resources: {requests: {cpu: 2}}, securityContext: {privileged: true}}
    expect:
      fields:
        spec.containers[0].securityContext.privileged: false
        spec.containers[0].resources.requests: {cpu: 2, memory: 128Mi}

  - name: restarts nothing when a stored Deployment is applied again
    old: input.yaml
    object: input.yaml
    expect: {unchanged: true}

  - name: leaves a Deployment that conforms alone
    object: output.yaml
    expect: {unchanged: true}
