# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: container-defaults}
rules:
  # These are defaults, and no security boundary: to refuse a privileged Pod, use Pod Security admission.
  # Repeat the fields for initContainers if you use them.
  - name: pod-defaults
    match:
      - {group: "", kind: Pod, resource: pods}
    setFields:
      fields:
        # Kubernetes takes a missing request from the limit or a LimitRange, so only a container with none gets ours.
        # In a Pod with spec.resources, ours could add up to more than the Pod's own.
        # Like any request, they count against a ResourceQuota and a LimitRange of type Pod.
        - field: "spec.containers[*].resources.requests.cpu"
          value: 100m
          when:
            - {field: "spec.containers[*].resources.limits.cpu", operator: DoesNotExist}
            - {field: spec.resources, operator: DoesNotExist}
        - field: "spec.containers[*].resources.requests.memory"
          value: 128Mi
          when:
            - {field: "spec.containers[*].resources.limits.memory", operator: DoesNotExist}
            - {field: spec.resources, operator: DoesNotExist}
        # Each `when` below leaves out what the API server would refuse: Linux settings in a Windows Pod, a Bidirectional
        # mount without privilege, and privilege or CAP_SYS_ADMIN without escalation.
        - field: "spec.containers[*].securityContext.privileged"
          value: false
          overwrite: true
          when:
            - {field: spec.os.name, operator: NotIn, values: [windows]}
            - {field: "spec.containers[*].volumeMounts[*].mountPropagation", operator: NotIn, values: [Bidirectional]}
        - field: "spec.containers[*].securityContext.allowPrivilegeEscalation"
          value: false
          overwrite: true
          when:
            - {field: spec.os.name, operator: NotIn, values: [windows]}
            - {field: "spec.containers[*].securityContext.privileged", operator: NotIn, values: [true]}
            - {field: "spec.containers[*].securityContext.capabilities.add[*]", operator: NotIn, values: [CAP_SYS_ADMIN]}
        # The kubelet will not start a container that runs as root, so leave out namespaces that need one.
        - {field: "spec.containers[*].securityContext.runAsNonRoot", value: true, overwrite: true}
        # A container's profile beats its Pod's, so the default goes on the Pod. It must agree with the old annotation.
        - field: spec.securityContext.seccompProfile.type
          value: RuntimeDefault
          when:
            - {field: spec.os.name, operator: NotIn, values: [windows]}
            - {field: 'metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]', operator: DoesNotExist}
        - field: "spec.containers[*].securityContext.capabilities.drop"
          append: [ALL]
          when: [{field: spec.os.name, operator: NotIn, values: [windows]}]

  # The same security context in templates, so that a workload shows what its Pods will be. Requests are left to the
  # Pod: in a template they would come before a LimitRange, and stay to block a lower limit later.
  - name: template-defaults
    match:
      - {group: apps, kind: Deployment, resource: deployments}
      - {group: batch, kind: Job, resource: jobs}
    setFields:
      fields:
        - field: "spec.template.spec.containers[*].securityContext.privileged"
          value: false
          overwrite: true
          when:
            - {field: spec.template.spec.os.name, operator: NotIn, values: [windows]}
            - {field: "spec.template.spec.containers[*].volumeMounts[*].mountPropagation", operator: NotIn, values: [Bidirectional]}
        - field: "spec.template.spec.containers[*].securityContext.allowPrivilegeEscalation"
          value: false
          overwrite: true
          when:
            - {field: spec.template.spec.os.name, operator: NotIn, values: [windows]}
            - {field: "spec.template.spec.containers[*].securityContext.privileged", operator: NotIn, values: [true]}
            - {field: "spec.template.spec.containers[*].securityContext.capabilities.add[*]", operator: NotIn, values: [CAP_SYS_ADMIN]}
        - {field: "spec.template.spec.containers[*].securityContext.runAsNonRoot", value: true, overwrite: true}
        - field: spec.template.spec.securityContext.seccompProfile.type
          value: RuntimeDefault
          when:
            - {field: spec.template.spec.os.name, operator: NotIn, values: [windows]}
            - {field: 'spec.template.metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]', operator: DoesNotExist}
        - field: "spec.template.spec.containers[*].securityContext.capabilities.drop"
          append: [ALL]
          when: [{field: spec.template.spec.os.name, operator: NotIn, values: [windows]}]
