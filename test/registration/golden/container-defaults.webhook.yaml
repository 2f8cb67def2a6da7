apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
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
          // template-defaults
          [[object, oldObject].map(version,
            [
              dyn(version.spec.template.spec.?os.?name), dyn(version.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"]),
              dyn(version.spec.template.spec.?securityContext.?seccompProfile.?type),
              dyn([version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []].map(elements,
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
            [values[0]] != [values[1]])
      - name: has-work
        expression: |-
          !oldObject.?metadata.?deletionTimestamp.hasValue() &&
          (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
           !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
          // template-defaults
          ([object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
             size(containers) > 50 ||
             containers.exists(container,
               (container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
                (size(container.?volumeMounts.orValue([])) > 200 ||
                 !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")))) ||
               (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
                container.?securityContext.?privileged != optional.of(true) &&
                (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                 !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN"))) ||
               container.?securityContext.?runAsNonRoot != optional.of(true) ||
               ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                 !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                object.spec.template.spec.?os.?name != optional.of("windows")))) ||
           (!object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() && object.spec.template.spec.?os.?name != optional.of("windows") &&
            !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
            (oldObject == null || oldObject.?spec.?template.?spec.?securityContext.?seccompProfile.?type.hasValue())))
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
          // template-defaults
          [[object, oldObject].map(version,
            [
              dyn(version.spec.template.spec.?os.?name), dyn(version.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"]),
              dyn(version.spec.template.spec.?securityContext.?seccompProfile.?type),
              dyn([version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []].map(elements,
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
            [values[0]] != [values[1]])
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           // template-defaults
           ([object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
              size(containers) > 50 ||
              containers.exists(container,
                (container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
                 (size(container.?volumeMounts.orValue([])) > 200 ||
                  !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional"))) &&
                 oldObject == null) ||
                (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
                 container.?securityContext.?privileged != optional.of(true) &&
                 (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                  !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN")) &&
                 oldObject == null) ||
                (container.?securityContext.?runAsNonRoot != optional.of(true) && oldObject == null) ||
                ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                  !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                 object.spec.template.spec.?os.?name != optional.of("windows") && oldObject == null))) ||
            (!object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() && object.spec.template.spec.?os.?name != optional.of("windows") &&
             !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() && oldObject == null))) ||
          // template-defaults
          (oldObject != null &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.template.spec.?securityContext.?seccompProfile.?type),
               dyn([version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []].map(elements,
                 size(elements) > 200
                 ? elements
                 : elements.map(container,
                     [
                       container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                       container.?securityContext.?runAsNonRoot, container.?securityContext.?capabilities.?drop])))])].exists(values,
             [values[0]] != [values[1]]))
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
        path: /mutate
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
          // pod-defaults
          [[object, oldObject].map(version,
            [
              dyn(version.spec.?resources), dyn(version.spec.?os.?name), dyn(version.metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"]),
              dyn(version.spec.?securityContext.?seccompProfile.?type),
              dyn([version.spec.?containers.orValue(null) != null ? version.spec.containers : []].map(elements,
                size(elements) > 50
                ? elements
                : elements.map(container,
                    [
                      dyn(container.?name), dyn(container.?resources.?limits.?cpu), dyn(container.?resources.?limits.?memory),
                      dyn(container.?securityContext.?privileged), dyn(container.?resources.?requests.?cpu), dyn(container.?resources.?requests.?memory),
                      dyn(container.?securityContext.?allowPrivilegeEscalation), dyn(container.?securityContext.?runAsNonRoot),
                      dyn(container.?securityContext.?capabilities.?drop),
                      dyn([container.?volumeMounts.orValue([])].map(elements2,
                        size(elements2) > 50 ? elements2 : elements2.map(mount, [mount.?name, mount.?mountPropagation]))),
                      dyn([container.?securityContext.?capabilities.?add.orValue([])].map(elements2,
                        size(elements2) > 50 ? elements2 : elements2.map(element, optional.of(element))))])))])].exists(values,
            [values[0]] != [values[1]])
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           !(object.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([])) &&
           // pod-defaults
           ([object.spec.?containers.orValue(null) != null ? object.spec.containers : []].exists(containers,
              size(containers) > 50 ||
              containers.exists(container,
                (!container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() && !object.spec.?resources.hasValue() &&
                 oldObject == null) ||
                (!container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() && !object.spec.?resources.hasValue() &&
                 oldObject == null) ||
                (container.?securityContext.?privileged != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
                 (size(container.?volumeMounts.orValue([])) > 200 ||
                  !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional"))) &&
                 oldObject == null) ||
                (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
                 container.?securityContext.?privileged != optional.of(true) &&
                 (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                  !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN")) &&
                 oldObject == null) ||
                (container.?securityContext.?runAsNonRoot != optional.of(true) && oldObject == null) ||
                ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                  !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                 object.spec.?os.?name != optional.of("windows") && oldObject == null))) ||
            (!object.spec.?securityContext.?seccompProfile.?type.hasValue() && object.spec.?os.?name != optional.of("windows") &&
             !object.metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() && oldObject == null))) ||
          // pod-defaults
          (oldObject != null &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.?securityContext.?seccompProfile.?type),
               dyn([version.spec.?containers.orValue(null) != null ? version.spec.containers : []].map(elements,
                 size(elements) > 200
                 ? elements
                 : elements.map(container,
                     [
                       container.?resources.?requests.?cpu, container.?resources.?requests.?memory, container.?securityContext.?privileged,
                       container.?securityContext.?allowPrivilegeEscalation, container.?securityContext.?runAsNonRoot,
                       container.?securityContext.?capabilities.?drop])))])].exists(values,
             [values[0]] != [values[1]]))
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
webhooks: []
