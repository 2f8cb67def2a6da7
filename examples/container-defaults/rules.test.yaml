# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: hardens a template, and leaves its requests to the Pod
    object: input.yaml
    expect:
      fields:
        spec.template.spec.containers[name=web].resources.requests: null
        spec.template.spec.securityContext.seccompProfile.type: RuntimeDefault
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

  - name: gives requests only to a container with no limits, and keeps the Pod's own seccomp profile
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        securityContext: {seccompProfile: {type: Localhost, localhostProfile: web.json}}
        containers:
          - {name: web}
          - {name: cache, resources: {limits: {cpu: 1, memory: 1Gi}}}
    expect:
      fields:
        spec.containers[name=web].resources.requests: {cpu: 100m, memory: 128Mi}
        spec.containers[name=cache].resources.requests: null
        spec.securityContext.seccompProfile.type: Localhost
        spec.containers[name=web].securityContext.seccompProfile: null

  - name: gives a Windows Pod no Linux setting
    object:
      apiVersion: v1
      kind: Pod
      metadata: {name: iis}
      spec: {os: {name: windows}, containers: [{name: iis}]}
    expect:
      fields:
        spec.securityContext: null
        spec.containers[0].securityContext: {runAsNonRoot: true}

  - name: restarts nothing when a stored Deployment is applied again
    old: input.yaml
    object: input.yaml
    expect: {unchanged: true}

  - name: leaves a Deployment that conforms alone
    object: output.yaml
    expect: {unchanged: true}
