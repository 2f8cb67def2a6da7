apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: cronjobs.batch.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - cronjobs
          - cronjobs/status
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // no-host-ports
          [
            object.spec.jobTemplate.spec.template.spec.?hostNetwork, object.spec.jobTemplate.spec.template.spec.?containers,
            object.spec.jobTemplate.spec.template.spec.?initContainers] !=
          [
            oldObject.spec.jobTemplate.spec.template.spec.?hostNetwork, oldObject.spec.jobTemplate.spec.template.spec.?containers,
            oldObject.spec.jobTemplate.spec.template.spec.?initContainers] ||
          // resource-requests
          [
            object.spec.jobTemplate.spec.template.spec.?containers, object.spec.jobTemplate.spec.template.spec.?resources,
            object.spec.jobTemplate.spec.template.spec.?initContainers] !=
          [
            oldObject.spec.jobTemplate.spec.template.spec.?containers, oldObject.spec.jobTemplate.spec.template.spec.?resources,
            oldObject.spec.jobTemplate.spec.template.spec.?initContainers] ||
          // pinned-images
          [object.spec.jobTemplate.spec.template.spec.?containers, object.spec.jobTemplate.spec.template.spec.?initContainers] !=
          [oldObject.spec.jobTemplate.spec.template.spec.?containers, oldObject.spec.jobTemplate.spec.template.spec.?initContainers] ||
          // recommended-labels
          [object.metadata.?labels[?"app.kubernetes.io/name"]] != [oldObject.metadata.?labels[?"app.kubernetes.io/name"]]
      - name: has-work
        expression: |-
          // no-host-ports
          object.spec.jobTemplate.spec.template.spec.?hostNetwork == optional.of(true) ||
          [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
          object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
            size(containers) > 50 ||
            containers.exists(container,
              [container.?ports.orValue([])].exists(ports,
                size(ports) > 200 || ports.exists(port, port.?hostPort.hasValue() && port.?hostPort != optional.of(0))))) ||
          // recommended-labels
          object.metadata.?labels[?"app.kubernetes.io/name"].orValue("") == "" ||
          ((size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           (
             // pinned-images
             [object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []]
               .exists(containers,
                 size(containers) > 200 ||
                 containers.exists(container,
                   size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
             object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").matches("(?s)^(.*/.*:.*)$")) &&
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("(?s)^(.*:.*/.*)$")))) ||
             // resource-requests
             [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
             object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (!container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() &&
                  !object.spec.jobTemplate.spec.template.spec.?resources.hasValue()) ||
                 (!container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() &&
                  !object.spec.jobTemplate.spec.template.spec.?resources.hasValue())))))
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: daemonsets.apps.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - daemonsets
          - daemonsets/status
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // pinned-images
          [object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers] ||
          // recommended-labels
          [object.metadata.?labels[?"app.kubernetes.io/name"]] != [oldObject.metadata.?labels[?"app.kubernetes.io/name"]] ||
          // resource-requests
          [object.spec.template.spec.?containers, object.spec.template.spec.?resources, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?resources, oldObject.spec.template.spec.?initContainers]
      - name: has-work
        expression: |-
          ((size(object.metadata.?ownerReferences.orValue([])) > 500 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           (
             // pinned-images
             [object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
               size(containers) > 500 ||
               containers.exists(container,
                 size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 500 ||
               containers.exists(container,
                 size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 500 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").matches("(?s)^(.*/.*:.*)$")) &&
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("(?s)^(.*:.*/.*)$")))) ||
             // resource-requests
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 500 ||
               containers.exists(container,
                 (!container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() &&
                  !object.spec.template.spec.?resources.hasValue()) ||
                 (!container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() &&
                  !object.spec.template.spec.?resources.hasValue()))))) ||
          // recommended-labels
          object.metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: workloads.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - deployments
          - deployments/status
          - statefulsets
          - statefulsets/status
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // no-host-ports
          [object.spec.template.spec.?hostNetwork, object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?hostNetwork, oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers] ||
          // resource-requests
          [object.spec.template.spec.?containers, object.spec.template.spec.?resources, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?resources, oldObject.spec.template.spec.?initContainers] ||
          // pinned-images
          [object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers] ||
          // readiness-probes
          [object.spec.template.spec.?containers] != [oldObject.spec.template.spec.?containers] ||
          // recommended-labels
          [object.metadata.?labels[?"app.kubernetes.io/name"]] != [oldObject.metadata.?labels[?"app.kubernetes.io/name"]]
      - name: has-work
        expression: |-
          // no-host-ports
          object.spec.template.spec.?hostNetwork == optional.of(true) ||
          [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
          object.spec.template.spec.?initContainers.orValue([])].exists(containers,
            size(containers) > 50 ||
            containers.exists(container,
              [container.?ports.orValue([])].exists(ports,
                size(ports) > 200 || ports.exists(port, port.?hostPort.hasValue() && port.?hostPort != optional.of(0))))) ||
          // readiness-probes
          [object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
            size(containers) > 200 ||
            containers.exists(container,
              !container.?readinessProbe.hasValue() && (size(container.?ports.orValue([])) > 200 || container.?ports.orValue([]).exists(port, true)))) ||
          // recommended-labels
          object.metadata.?labels[?"app.kubernetes.io/name"].orValue("") == "" ||
          ((size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           (
             // pinned-images
             [object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").matches("(?s)^(.*/.*:.*)$")) &&
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("(?s)^(.*:.*/.*)$")))) ||
             // resource-requests
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (!container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() &&
                  !object.spec.template.spec.?resources.hasValue()) ||
                 (!container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() &&
                  !object.spec.template.spec.?resources.hasValue())))))
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: jobs.batch.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - jobs
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // no-host-ports
          [object.spec.template.spec.?hostNetwork, object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?hostNetwork, oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers] ||
          // resource-requests
          [object.spec.template.spec.?containers, object.spec.template.spec.?resources, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?resources, oldObject.spec.template.spec.?initContainers] ||
          // pinned-images
          [object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] !=
          [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
      - name: has-work
        expression: |-
          // no-host-ports
          object.spec.template.spec.?hostNetwork == optional.of(true) ||
          [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
          object.spec.template.spec.?initContainers.orValue([])].exists(containers,
            size(containers) > 50 ||
            containers.exists(container,
              [container.?ports.orValue([])].exists(ports,
                size(ports) > 200 || ports.exists(port, port.?hostPort.hasValue() && port.?hostPort != optional.of(0))))) ||
          ((size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           (
             // pinned-images
             [object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").matches("(?s)^(.*/.*:.*)$")) &&
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("(?s)^(.*:.*/.*)$")))) ||
             // resource-requests
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (!container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() &&
                  !object.spec.template.spec.?resources.hasValue()) ||
                 (!container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() &&
                  !object.spec.template.spec.?resources.hasValue())))))
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: pods.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - pods
          - pods/ephemeralcontainers
          - pods/resize
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // pinned-images
          [object.spec.?containers, object.spec.?initContainers, object.spec.?ephemeralContainers] !=
          [oldObject.spec.?containers, oldObject.spec.?initContainers, oldObject.spec.?ephemeralContainers] ||
          // resource-requests
          [object.spec.?containers, object.spec.?resources, object.spec.?initContainers] !=
          [oldObject.spec.?containers, oldObject.spec.?resources, oldObject.spec.?initContainers]
      - name: has-work
        expression: |-
          // pinned-images
          [object.spec.?containers.orValue(null) != null ? object.spec.containers : []].exists(containers,
            size(containers) > 500 ||
            containers.exists(container,
              size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
          [object.spec.?initContainers.orValue([])].exists(containers,
            size(containers) > 500 ||
            containers.exists(container,
              size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").contains(":") || container.?image.orValue("").endsWith(":latest"))) ||
          [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) +
          object.spec.?initContainers.orValue([]) +
          object.spec.?ephemeralContainers.orValue([])].exists(containers,
            size(containers) > 500 ||
            containers.exists(container,
              (size(container.?image.orValue("")) > 1024 || !container.?image.orValue("").matches("(?s)^(.*/.*:.*)$")) &&
              (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("(?s)^(.*:.*/.*)$")))) ||
          // resource-requests
          [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) + object.spec.?initContainers.orValue([])].exists(containers,
            size(containers) > 500 ||
            containers.exists(container,
              (!container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() && !object.spec.?resources.hasValue()) ||
              (!container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() && !object.spec.?resources.hasValue())))
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
