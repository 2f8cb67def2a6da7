apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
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
        path: /mutate
    rules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - cronjobs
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
          // harden-cronjob, harden-cronjob-vendor
          ((request.namespace != "vendor" ||
            (request.namespace == "vendor" &&
             (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")))) &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? version.spec.jobTemplate.spec.template.spec.containers : []),
               dyn(version.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]))].map(elements,
               size(elements) > 1000
               ? elements
               : elements.map(container,
                   [
                     container.?name, container.?resources.?limits.?cpu, container.?resources.?limits.?memory, container.?resources.?requests.?cpu,
                     container.?resources.?requests.?memory, container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                     container.?securityContext.?runAsNonRoot, container.?securityContext.?seccompProfile.?type,
                     container.?securityContext.?capabilities.?drop])))].exists(values,
             [values[0]] != [values[1]])) ||
          // harden-cronjob-vendor
          (request.namespace == "vendor" &&
           (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")) &&
           [object.metadata.?labels.?app] != [oldObject.metadata.?labels.?app]) ||
          // pull-secret-cronjob
          [object.spec.jobTemplate.spec.template.spec.?imagePullSecrets] != [oldObject.spec.jobTemplate.spec.template.spec.?imagePullSecrets] ||
          // cost-labels-cronjob
          [dyn(object.spec.jobTemplate.spec.template.?metadata.?labels.?team), dyn(object.spec.jobTemplate.spec.template.?metadata.?labels[?"cost-center"])] !=
          [
            dyn(oldObject.spec.jobTemplate.spec.template.?metadata.?labels.?team),
            dyn(oldObject.spec.jobTemplate.spec.template.?metadata.?labels[?"cost-center"])] ||
          // owner-default
          [object.metadata.?labels.?owner] != [oldObject.metadata.?labels.?owner] ||
          // cost-labels
          [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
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
        path: /mutate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - daemonsets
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
          // harden-template, harden-template-vendor
          ((request.namespace != "vendor" ||
            (request.namespace == "vendor" &&
             (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")))) &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []),
               dyn(version.spec.template.spec.?initContainers.orValue([]))].map(elements,
               size(elements) > 1000
               ? elements
               : elements.map(container,
                   [
                     container.?name, container.?resources.?limits.?cpu, container.?resources.?limits.?memory, container.?resources.?requests.?cpu,
                     container.?resources.?requests.?memory, container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                     container.?securityContext.?runAsNonRoot, container.?securityContext.?seccompProfile.?type,
                     container.?securityContext.?capabilities.?drop])))].exists(values,
             [values[0]] != [values[1]])) ||
          // harden-template-vendor
          (request.namespace == "vendor" &&
           (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")) &&
           [object.metadata.?labels.?app] != [oldObject.metadata.?labels.?app]) ||
          // pull-secret-template
          [object.spec.template.spec.?imagePullSecrets] != [oldObject.spec.template.spec.?imagePullSecrets] ||
          // cost-labels-template
          [dyn(object.spec.template.?metadata.?labels.?team), dyn(object.spec.template.?metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.spec.template.?metadata.?labels.?team), dyn(oldObject.spec.template.?metadata.?labels[?"cost-center"])] ||
          // owner-default
          [object.metadata.?labels.?owner] != [oldObject.metadata.?labels.?owner] ||
          // cost-labels
          [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: deployments.apps.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - deployments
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
          // harden-template, harden-template-vendor
          ((request.namespace != "vendor" ||
            (request.namespace == "vendor" &&
             (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")))) &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []),
               dyn(version.spec.template.spec.?initContainers.orValue([]))].map(elements,
               size(elements) > 1000
               ? elements
               : elements.map(container,
                   [
                     container.?name, container.?resources.?limits.?cpu, container.?resources.?limits.?memory, container.?resources.?requests.?cpu,
                     container.?resources.?requests.?memory, container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                     container.?securityContext.?runAsNonRoot, container.?securityContext.?seccompProfile.?type,
                     container.?securityContext.?capabilities.?drop])))].exists(values,
             [values[0]] != [values[1]])) ||
          // harden-template-vendor
          (request.namespace == "vendor" &&
           (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")) &&
           [object.metadata.?labels.?app] != [oldObject.metadata.?labels.?app]) ||
          // pull-secret-template
          [object.spec.template.spec.?imagePullSecrets] != [oldObject.spec.template.spec.?imagePullSecrets] ||
          // cost-labels-template
          [dyn(object.spec.template.?metadata.?labels.?team), dyn(object.spec.template.?metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.spec.template.?metadata.?labels.?team), dyn(oldObject.spec.template.?metadata.?labels[?"cost-center"])] ||
          // owner-default
          [object.metadata.?labels.?owner] != [oldObject.metadata.?labels.?owner] ||
          // cost-labels
          [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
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
        path: /mutate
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
          // harden-template, harden-template-vendor
          ((request.namespace != "vendor" ||
            (request.namespace == "vendor" &&
             (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")))) &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []),
               dyn(version.spec.template.spec.?initContainers.orValue([]))].map(elements,
               size(elements) > 1000
               ? elements
               : elements.map(container,
                   [
                     container.?name, container.?resources.?limits.?cpu, container.?resources.?limits.?memory, container.?resources.?requests.?cpu,
                     container.?resources.?requests.?memory, container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                     container.?securityContext.?runAsNonRoot, container.?securityContext.?seccompProfile.?type,
                     container.?securityContext.?capabilities.?drop])))].exists(values,
             [values[0]] != [values[1]])) ||
          // harden-template-vendor
          (request.namespace == "vendor" &&
           (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")) &&
           [object.metadata.?labels.?app] != [oldObject.metadata.?labels.?app]) ||
          // pull-secret-template
          [object.spec.template.spec.?imagePullSecrets] != [oldObject.spec.template.spec.?imagePullSecrets] ||
          // cost-labels-template
          [dyn(object.spec.template.?metadata.?labels.?team), dyn(object.spec.template.?metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.spec.template.?metadata.?labels.?team), dyn(oldObject.spec.template.?metadata.?labels[?"cost-center"])] ||
          // owner-default
          [object.metadata.?labels.?owner] != [oldObject.metadata.?labels.?owner] ||
          // cost-labels
          [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: persistentvolumeclaims.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - persistentvolumeclaims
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
          // storage-classes
          (!(oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [object.spec.?resourceRef.orValue(dyn(null))].exists(value,
             [oldObject.?spec.?resourceRef.orValue(dyn(null))].exists(other, [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (oldObject.?metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"].orValue("") != "" &&
           [object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"]] !=
           [oldObject.?metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"]]) ||
          (oldObject.?spec.?storageClassName.orValue("") != "" && [object.spec.?storageClassName] != [oldObject.?spec.?storageClassName])
      - name: has-work
        expression: |-
          // storage-classes
          !(object.spec.?storageClassName.hasValue() || object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"].hasValue()) &&
          (oldObject == null
           ? ![object.spec.?resourceRef.orValue(dyn(null))].exists(value,
               (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
               (type(value) == map && size(value) <= 20 &&
                value.exists(key, [value[key]].exists(child, child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])))))
           : [object.spec.?storageClassName] != [oldObject.?spec.?storageClassName])
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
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
        path: /mutate/any
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - pods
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
          // harden-pod, harden-pod-vendor
          ((request.namespace != "vendor" ||
            (request.namespace == "vendor" &&
             (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")))) &&
           [[object, oldObject].map(version,
             [dyn(version.spec.?containers.orValue(null) != null ? version.spec.containers : []), dyn(version.spec.?initContainers.orValue([]))]
               .map(elements,
                 size(elements) > 1000
                 ? elements
                 : elements.map(container,
                     [
                       container.?name, container.?resources.?limits.?cpu, container.?resources.?limits.?memory, container.?resources.?requests.?cpu,
                       container.?resources.?requests.?memory, container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                       container.?securityContext.?runAsNonRoot, container.?securityContext.?seccompProfile.?type,
                       container.?securityContext.?capabilities.?drop])))].exists(values,
             [values[0]] != [values[1]])) ||
          // harden-pod-vendor
          (request.namespace == "vendor" &&
           (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")) &&
           [object.metadata.?labels.?app] != [oldObject.metadata.?labels.?app]) ||
          // pull-secret-pod
          [object.spec.?imagePullSecrets] != [oldObject.spec.?imagePullSecrets] ||
          // node-selector
          [object.spec.?nodeSelector[?"example.com/pool"]] != [oldObject.spec.?nodeSelector[?"example.com/pool"]] ||
          // cost-labels
          [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: 388172c8fa30.pods.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate/388172c8fa30
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - pods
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
        - key: example.com/pool
          operator: In
          values:
            - gpu
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // tolerate-gpu
          [object.spec.?tolerations] != [oldObject.spec.?tolerations]
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           !(object.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([])) &&
           // tolerate-gpu
           (size(object.spec.?tolerations.orValue([])) > 1000 ||
            !object.spec.?tolerations.orValue([]).exists(element,
              element.?key == optional.of("example.com/pool") && element.?value == optional.of("gpu") && element.?effect == optional.of("NoSchedule"))) &&
           oldObject == null) ||
          // tolerate-gpu
          (oldObject != null && [object.spec.?tolerations] != [oldObject.spec.?tolerations]) ||
          // cost-labels
          oldObject != null
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: fabb466d5d77.pods.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate/fabb466d5d77
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - pods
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
        - key: example.com/pool
          operator: In
          values:
            - pci
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // tolerate-pci
          [object.spec.?tolerations] != [oldObject.spec.?tolerations]
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           !(object.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([])) &&
           // tolerate-pci
           (size(object.spec.?tolerations.orValue([])) > 1000 ||
            !object.spec.?tolerations.orValue([]).exists(element,
              element.?key == optional.of("example.com/pool") && element.?value == optional.of("pci") && element.?effect == optional.of("NoSchedule"))) &&
           oldObject == null) ||
          // tolerate-pci
          (oldObject != null && [object.spec.?tolerations] != [oldObject.spec.?tolerations]) ||
          // cost-labels
          oldObject != null
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: statefulsets.apps.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - statefulsets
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
          // harden-template, harden-template-vendor
          ((request.namespace != "vendor" ||
            (request.namespace == "vendor" &&
             (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")))) &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []),
               dyn(version.spec.template.spec.?initContainers.orValue([]))].map(elements,
               size(elements) > 1000
               ? elements
               : elements.map(container,
                   [
                     container.?name, container.?resources.?limits.?cpu, container.?resources.?limits.?memory, container.?resources.?requests.?cpu,
                     container.?resources.?requests.?memory, container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                     container.?securityContext.?runAsNonRoot, container.?securityContext.?seccompProfile.?type,
                     container.?securityContext.?capabilities.?drop])))].exists(values,
             [values[0]] != [values[1]])) ||
          // harden-template-vendor
          (request.namespace == "vendor" &&
           (object.metadata.?labels.?app != optional.of("vendor-agent") || oldObject.?metadata.?labels.?app != optional.of("vendor-agent")) &&
           [object.metadata.?labels.?app] != [oldObject.metadata.?labels.?app]) ||
          // pull-secret-template
          [object.spec.template.spec.?imagePullSecrets] != [oldObject.spec.template.spec.?imagePullSecrets] ||
          // cost-labels-template
          [dyn(object.spec.template.?metadata.?labels.?team), dyn(object.spec.template.?metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.spec.template.?metadata.?labels.?team), dyn(oldObject.spec.template.?metadata.?labels[?"cost-center"])] ||
          // owner-default
          [object.metadata.?labels.?owner] != [oldObject.metadata.?labels.?owner] ||
          // cost-labels
          [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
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
  - name: ingresses.networking.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        resources:
          - ingresses
          - ingresses/status
        operations:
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
          // freeze-ingress-class
          (!(oldObject.spec.?ingressClassName.orValue("") == "" && object.spec.?ingressClassName.orValue("") == "") &&
           [oldObject.spec.?ingressClassName] != [object.spec.?ingressClassName]) ||
          (!(oldObject.metadata.?annotations[?"kubernetes.io/ingress.class"].orValue("") == "" &&
            object.metadata.?annotations[?"kubernetes.io/ingress.class"].orValue("") == "") &&
           [oldObject.metadata.?annotations[?"kubernetes.io/ingress.class"]] != [object.metadata.?annotations[?"kubernetes.io/ingress.class"]])
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: persistentvolumeclaims.kube-usher.dev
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
          - persistentvolumeclaims
          - persistentvolumeclaims/status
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
          // storage-classes
          [dyn(object.spec.?storageClassName), dyn(object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"])] !=
          [dyn(oldObject.spec.?storageClassName), dyn(oldObject.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"])]
      - name: has-work
        expression: |-
          // storage-classes
          object.spec.?storageClassName.orValue("") != "" || object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"].orValue("") != ""
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: services.kube-usher.dev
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
          - services
        operations:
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
          // freeze-service-type
          oldObject.spec.?type.orValue("") != "" && [oldObject.spec.?type] != [object.spec.?type]
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
