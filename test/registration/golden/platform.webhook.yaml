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
          // mirror
          [[object, oldObject].map(version,
            [
              dyn(version.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? version.spec.jobTemplate.spec.template.spec.containers : []),
              dyn(version.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]))].map(elements,
              size(elements) > 50 ? elements : elements.map(container, [container.?name, container.?image])))].exists(values,
            [values[0]] != [values[1]]) ||
          // harden
          (!((request.namespace == "vendor" &&
             (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
            request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.jobTemplate.spec.template.spec.?os.?name),
               dyn(version.spec.jobTemplate.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"]),
               dyn(version.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type),
               dyn([
                 dyn(version.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null
                 ? version.spec.jobTemplate.spec.template.spec.containers : []),
                 dyn(version.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]))].map(elements,
                 size(elements) > 50
                 ? elements
                 : elements.map(container,
                     [
                       dyn(container.?name), dyn(container.?securityContext.?privileged), dyn(container.?securityContext.?allowPrivilegeEscalation),
                       dyn(container.?securityContext.?runAsNonRoot), dyn(container.?securityContext.?capabilities.?drop),
                       dyn([container.?volumeMounts.orValue([])].map(elements2,
                         size(elements2) > 50 ? elements2 : elements2.map(mount, [mount.?name, mount.?mountPropagation]))),
                       dyn([container.?securityContext.?capabilities.?add.orValue([])].map(elements2,
                         size(elements2) > 50 ? elements2 : elements2.map(element, optional.of(element))))])))])].exists(values,
             [values[0]] != [values[1]])) ||
          // pull-secret
          [object.spec.jobTemplate.spec.template.spec.?imagePullSecrets] != [oldObject.spec.jobTemplate.spec.template.spec.?imagePullSecrets] ||
          // old-annotation
          [object.metadata.?annotations[?"example.com/old"]] != [oldObject.metadata.?annotations[?"example.com/old"]] ||
          // cost-labels-template
          [dyn(object.spec.jobTemplate.spec.template.?metadata.?labels.?team), dyn(object.spec.jobTemplate.spec.template.?metadata.?labels[?"cost-center"])] !=
          [
            dyn(oldObject.spec.jobTemplate.spec.template.?metadata.?labels.?team),
            dyn(oldObject.spec.jobTemplate.spec.template.?metadata.?labels[?"cost-center"])] ||
          // cost-labels
          [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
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
        path: /mutate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - daemonsets
          - deployments
          - statefulsets
        operations:
          - CREATE
          - UPDATE
        scope: "*"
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
          // mirror
          [[object, oldObject].map(version,
            [
              dyn(version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []),
              dyn(version.spec.template.spec.?initContainers.orValue([]))].map(elements,
              size(elements) > 50 ? elements : elements.map(container, [container.?name, container.?image])))].exists(values,
            [values[0]] != [values[1]]) ||
          // harden
          (!((request.namespace == "vendor" &&
             (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
            request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.template.spec.?os.?name), dyn(version.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"]),
               dyn(version.spec.template.spec.?securityContext.?seccompProfile.?type),
               dyn([
                 dyn(version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []),
                 dyn(version.spec.template.spec.?initContainers.orValue([]))].map(elements,
                 size(elements) > 50
                 ? elements
                 : elements.map(container,
                     [
                       dyn(container.?name), dyn(container.?securityContext.?privileged), dyn(container.?securityContext.?allowPrivilegeEscalation),
                       dyn(container.?securityContext.?runAsNonRoot), dyn(container.?securityContext.?capabilities.?drop),
                       dyn([container.?volumeMounts.orValue([])].map(elements2,
                         size(elements2) > 50 ? elements2 : elements2.map(mount, [mount.?name, mount.?mountPropagation]))),
                       dyn([container.?securityContext.?capabilities.?add.orValue([])].map(elements2,
                         size(elements2) > 50 ? elements2 : elements2.map(element, optional.of(element))))])))])].exists(values,
             [values[0]] != [values[1]])) ||
          // pull-secret
          [object.spec.template.spec.?imagePullSecrets] != [oldObject.spec.template.spec.?imagePullSecrets] ||
          // old-annotation
          [object.metadata.?annotations[?"example.com/old"]] != [oldObject.metadata.?annotations[?"example.com/old"]] ||
          // cost-labels-template
          [dyn(object.spec.template.?metadata.?labels.?team), dyn(object.spec.template.?metadata.?labels[?"cost-center"])] !=
          [dyn(oldObject.spec.template.?metadata.?labels.?team), dyn(oldObject.spec.template.?metadata.?labels[?"cost-center"])] ||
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
          // mirror
          [[object, oldObject].map(version,
            [dyn(version.spec.?containers.orValue(null) != null ? version.spec.containers : []), dyn(version.spec.?initContainers.orValue([]))].map(elements,
              size(elements) > 50 ? elements : elements.map(container, [container.?name, container.?image])))].exists(values,
            [values[0]] != [values[1]]) ||
          // harden
          (!((request.namespace == "vendor" &&
             (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
            request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.?os.?name), dyn(version.metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"]),
               dyn(version.spec.?securityContext.?seccompProfile.?type),
               dyn([dyn(version.spec.?containers.orValue(null) != null ? version.spec.containers : []), dyn(version.spec.?initContainers.orValue([]))]
                 .map(elements,
                   size(elements) > 50
                   ? elements
                   : elements.map(container,
                       [
                         dyn(container.?name), dyn(container.?securityContext.?privileged), dyn(container.?securityContext.?allowPrivilegeEscalation),
                         dyn(container.?securityContext.?runAsNonRoot), dyn(container.?securityContext.?capabilities.?drop),
                         dyn([container.?volumeMounts.orValue([])].map(elements2,
                           size(elements2) > 50 ? elements2 : elements2.map(mount, [mount.?name, mount.?mountPropagation]))),
                         dyn([container.?securityContext.?capabilities.?add.orValue([])].map(elements2,
                           size(elements2) > 50 ? elements2 : elements2.map(element, optional.of(element))))])))])].exists(values,
             [values[0]] != [values[1]])) ||
          // requests
          (!((request.namespace == "vendor" &&
             (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
            request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.?resources),
               dyn([dyn(version.spec.?containers.orValue(null) != null ? version.spec.containers : []), dyn(version.spec.?initContainers.orValue([]))]
                 .map(elements,
                   size(elements) > 50
                   ? elements
                   : elements.map(container,
                       [
                         container.?name, container.?resources.?limits.?cpu, container.?resources.?limits.?memory, container.?resources.?requests.?cpu,
                         container.?resources.?requests.?memory])))])].exists(values,
             [values[0]] != [values[1]])) ||
          // pull-secret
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
  - name: ephemeralcontainers.pods.kube-usher.dev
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
          - pods/ephemeralcontainers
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
      - name: has-work
        expression: |-
          !oldObject.metadata.?deletionTimestamp.hasValue() &&
          !(oldObject.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([])) &&
          (
            // mirror
            [object.spec.?ephemeralContainers.orValue([])].exists(containers,
              size(containers) > 200 ||
              containers.exists(container,
                (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
                !container.?image.orValue("").startsWith("localhost/"))) ||
            // harden
            (!((request.namespace == "vendor" &&
               (oldObject.metadata.?name.orValue("") == "" ? oldObject.metadata.?generateName.orValue("") : oldObject.metadata.name)
                 .startsWith("vendor-agent")) ||
              request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
             [object.spec.?ephemeralContainers.orValue([])].exists(containers,
               size(containers) > 50 ||
               containers.exists(container,
                 (container.?securityContext.?privileged != optional.of(false) && oldObject.spec.?os.?name != optional.of("windows") &&
                  (size(container.?volumeMounts.orValue([])) > 200 ||
                   !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")))) ||
                 (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && oldObject.spec.?os.?name != optional.of("windows") &&
                  container.?securityContext.?privileged != optional.of(true) &&
                  (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                   !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN"))) ||
                 !container.?securityContext.?runAsNonRoot.hasValue() ||
                 ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                   !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                  oldObject.spec.?os.?name != optional.of("windows"))))))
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
  - name: workloads.kube-usher.dev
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
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - daemonsets
          - daemonsets/status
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
          // owner
          [object.metadata.?labels.?owner] != [oldObject.metadata.?labels.?owner]
      - name: has-work
        expression: |-
          // owner
          object.metadata.?labels.?owner.orValue("") == ""
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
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
