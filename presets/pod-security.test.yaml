# yaml-language-server: $schema=../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
presets: [pod-security]
cases:
  - name: takes a restricted Pod
    object:
      apiVersion: v1
      kind: Pod
      metadata: { name: shop }
      spec:
        securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
        containers:
          - name: web
            image: nginx
            securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
        volumes: [{ name: cache, emptyDir: {} }]
    expect: { unchanged: true }

  - name: denies a Deployment with no security context
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop }
      spec: { template: { spec: { containers: [{ name: web, image: nginx }] } } }
    expect:
      denied: spec.template.spec.containers[0].securityContext.allowPrivilegeEscalation must be false

  - name: denies a CronJob that reaches into its node
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: { name: backup }
      spec:
        jobTemplate:
          spec: { template: { spec: { hostPID: true, volumes: [{ name: root, hostPath: { path: / } }] } } }
    expect:
      denied: spec.jobTemplate.spec.template.spec.hostPID must not be true
