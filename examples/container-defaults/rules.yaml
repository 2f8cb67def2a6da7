# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
rules:
  # Repeat the fields for initContainers if you use them.
  - name: pod-defaults
    match:
      - {group: "", kind: Pod, resource: pods}
    setFields:
      fields:
        # Kubernetes takes a missing request from the limit, so only a container with neither gets ours.
        - field: "spec.containers[*].resources.requests.cpu"
          value: 100m
          when: [{field: "spec.containers[*].resources.limits.cpu", operator: DoesNotExist}]
        - field: "spec.containers[*].resources.requests.memory"
          value: 128Mi
          when: [{field: "spec.containers[*].resources.limits.memory", operator: DoesNotExist}]
        - {field: "spec.containers[*].securityContext.privileged", value: false, overwrite: true}
        - {field: "spec.containers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true}
        - {field: "spec.containers[*].securityContext.runAsNonRoot", value: true, overwrite: true}
        - {field: "spec.containers[*].securityContext.seccompProfile.type", value: RuntimeDefault}
        - {field: "spec.containers[*].securityContext.capabilities.drop", append: [ALL]}

  # The same in templates, so that a workload shows what its Pods will be.
  - name: template-defaults
    match:
      - {group: apps, kind: Deployment, resource: deployments}
      - {group: batch, kind: Job, resource: jobs}
    setFields:
      fields:
        - field: "spec.template.spec.containers[*].resources.requests.cpu"
          value: 100m
          when: [{field: "spec.template.spec.containers[*].resources.limits.cpu", operator: DoesNotExist}]
        - field: "spec.template.spec.containers[*].resources.requests.memory"
          value: 128Mi
          when: [{field: "spec.template.spec.containers[*].resources.limits.memory", operator: DoesNotExist}]
        - {field: "spec.template.spec.containers[*].securityContext.privileged", value: false, overwrite: true}
        - {field: "spec.template.spec.containers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true}
        - {field: "spec.template.spec.containers[*].securityContext.runAsNonRoot", value: true, overwrite: true}
        - {field: "spec.template.spec.containers[*].securityContext.seccompProfile.type", value: RuntimeDefault}
        - {field: "spec.template.spec.containers[*].securityContext.capabilities.drop", append: [ALL]}
