apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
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
  failurePolicy: Fail
  reinvocationPolicy: Never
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
  variables:
    - name: lists
      expression: '{"/spec/template/spec/containers/": object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []}'
    - name: old_lists
      expression: '{"/spec/template/spec/containers/": oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []}'
    - name: old_containers
      expression: |-
        // The stored element of the same name
        oldObject == null
        ? {}
        : variables.lists.transformMapEntry(prefix, elements,
            elements.transformMapEntry(index, container,
              {?prefix + string(index): [container.?name.orValue("")].map(name,
                variables.old_lists[prefix].filter(other, [other.?name.orValue("")] == [name])
                  [?size(elements.transformList(before, other, before < index && [other.?name.orValue("")] == [name], before))])[0]}))
    - name: containers
      expression: "variables.lists.transformMapEntry(prefix, elements, elements.transformMapEntry(index, container, {prefix + string(index): container}))"
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
    - name: template_defaults
      expression: |-
        // template-defaults
        variables.may_edit ? variables.containers : {}
    - name: template_defaults_privileged
      expression: |-
        variables.template_defaults.transformMap(path, container,
          container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")) &&
          (!(path in variables.old_containers) ||
           container.?securityContext.?privileged != variables.old_containers[?path].?securityContext.?privileged ||
           !(oldObject.?spec.?template.?spec.?os.?name != optional.of("windows") &&
            !variables.old_containers[?path].?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")))),
          container)
    - name: template_defaults_allowPrivilegeEscalation
      expression: |-
        variables.template_defaults.transformMap(path, container,
          container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (path in variables.template_defaults_privileged ? optional.of(dyn(false)) : container.?securityContext.?privileged) != optional.of(true) &&
          !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN") &&
          (!(path in variables.old_containers) ||
           container.?securityContext.?allowPrivilegeEscalation != variables.old_containers[?path].?securityContext.?allowPrivilegeEscalation ||
           !(oldObject.?spec.?template.?spec.?os.?name != optional.of("windows") &&
            variables.old_containers[?path].?securityContext.?privileged != optional.of(true) &&
            !variables.old_containers[?path].?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN"))),
          container)
    - name: template_defaults_runAsNonRoot
      expression: |-
        variables.template_defaults.transformMap(path, container,
          container.?securityContext.?runAsNonRoot != optional.of(true) &&
          (!(path in variables.old_containers) || container.?securityContext.?runAsNonRoot != variables.old_containers[?path].?securityContext.?runAsNonRoot),
          container)
    - name: template_defaults_type
      expression: |-
        variables.may_edit && !object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
        object.spec.template.spec.?os.?name != optional.of("windows") &&
        !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
        (oldObject == null || oldObject.?spec.?template.?spec.?securityContext.?seccompProfile.?type.hasValue())
    - name: template_defaults_drop
      expression: |-
        variables.template_defaults.transformMap(path, container,
          !("ALL" in container.?securityContext.?capabilities.?drop.orValue([])) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (!(path in variables.old_containers) ||
           [container.?securityContext.?capabilities.?drop] != [variables.old_containers[?path].?securityContext.?capabilities.?drop]),
          container)
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.template_defaults.exists(path, container,
          size(container.?volumeMounts.orValue([])) > 200 ||
          size(variables.old_containers[?path].?volumeMounts.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(variables.old_containers[?path].?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?drop.orValue([])) > 200)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.spec.template.spec.?securityContext.hasValue() && !variables.needs_webhook && variables.template_defaults_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext", value: {}}] : []) +
          (!object.spec.template.spec.?securityContext.?seccompProfile.hasValue() && !variables.needs_webhook && variables.template_defaults_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // Missing parents in lists
             variables.containers.transformList(path, container,
               !container.?securityContext.hasValue() &&
               (path in variables.template_defaults_privileged ||
                path in variables.template_defaults_allowPrivilegeEscalation ||
                path in variables.template_defaults_runAsNonRoot ||
                path in variables.template_defaults_drop),
               JSONPatch{op: "add", path: path + "/securityContext", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.hasValue() && path in variables.template_defaults_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.?drop.hasValue() && path in variables.template_defaults_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop", value: []}) +
             // template-defaults
             variables.template_defaults_privileged.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/privileged", value: false}) +
             variables.template_defaults_allowPrivilegeEscalation.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/allowPrivilegeEscalation", value: false}) +
             variables.template_defaults_runAsNonRoot.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/runAsNonRoot", value: true}) +
             (variables.template_defaults_type
              ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile/type", value: "RuntimeDefault"}] : []) +
             variables.template_defaults_drop.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop/-", value: "ALL"})
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: deployments.apps.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: jobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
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
  failurePolicy: Fail
  reinvocationPolicy: Never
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
  variables:
    - name: lists
      expression: '{"/spec/template/spec/containers/": object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []}'
    - name: old_lists
      expression: '{"/spec/template/spec/containers/": oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []}'
    - name: old_containers
      expression: |-
        // The stored element of the same name
        oldObject == null
        ? {}
        : variables.lists.transformMapEntry(prefix, elements,
            elements.transformMapEntry(index, container,
              {?prefix + string(index): [container.?name.orValue("")].map(name,
                variables.old_lists[prefix].filter(other, [other.?name.orValue("")] == [name])
                  [?size(elements.transformList(before, other, before < index && [other.?name.orValue("")] == [name], before))])[0]}))
    - name: containers
      expression: "variables.lists.transformMapEntry(prefix, elements, elements.transformMapEntry(index, container, {prefix + string(index): container}))"
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
    - name: template_defaults
      expression: |-
        // template-defaults
        variables.may_edit ? variables.containers : {}
    - name: template_defaults_privileged
      expression: |-
        variables.template_defaults.transformMap(path, container,
          container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")) &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?privileged == optional.of(false)),
          container)
    - name: template_defaults_allowPrivilegeEscalation
      expression: |-
        variables.template_defaults.transformMap(path, container,
          container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (path in variables.template_defaults_privileged ? optional.of(dyn(false)) : container.?securityContext.?privileged) != optional.of(true) &&
          !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN") &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?allowPrivilegeEscalation == optional.of(false)),
          container)
    - name: template_defaults_runAsNonRoot
      expression: |-
        variables.template_defaults.transformMap(path, container,
          container.?securityContext.?runAsNonRoot != optional.of(true) &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?runAsNonRoot == optional.of(true)),
          container)
    - name: template_defaults_type
      expression: |-
        variables.may_edit && !object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
        object.spec.template.spec.?os.?name != optional.of("windows") &&
        !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
        (oldObject == null || oldObject.?spec.?template.?spec.?securityContext.?seccompProfile.?type == optional.of("RuntimeDefault"))
    - name: template_defaults_drop
      expression: |-
        variables.template_defaults.transformMap(path, container,
          !("ALL" in container.?securityContext.?capabilities.?drop.orValue([])) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (oldObject == null ||
           [variables.old_containers[?path].?securityContext.?capabilities.?drop.orValue([])] ==
           [container.?securityContext.?capabilities.?drop.orValue([]) + ["ALL"]]),
          container)
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.template_defaults.exists(path, container,
          size(container.?volumeMounts.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?drop.orValue([])) > 200)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.spec.template.spec.?securityContext.hasValue() && !variables.needs_webhook && variables.template_defaults_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext", value: {}}] : []) +
          (!object.spec.template.spec.?securityContext.?seccompProfile.hasValue() && !variables.needs_webhook && variables.template_defaults_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // Missing parents in lists
             variables.containers.transformList(path, container,
               !container.?securityContext.hasValue() &&
               (path in variables.template_defaults_privileged ||
                path in variables.template_defaults_allowPrivilegeEscalation ||
                path in variables.template_defaults_runAsNonRoot ||
                path in variables.template_defaults_drop),
               JSONPatch{op: "add", path: path + "/securityContext", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.hasValue() && path in variables.template_defaults_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.?drop.hasValue() && path in variables.template_defaults_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop", value: []}) +
             // template-defaults
             variables.template_defaults_privileged.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/privileged", value: false}) +
             variables.template_defaults_allowPrivilegeEscalation.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/allowPrivilegeEscalation", value: false}) +
             variables.template_defaults_runAsNonRoot.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/runAsNonRoot", value: true}) +
             (variables.template_defaults_type
              ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile/type", value: "RuntimeDefault"}] : []) +
             variables.template_defaults_drop.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop/-", value: "ALL"})
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: jobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: jobs.batch.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: pods.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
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
  failurePolicy: Fail
  reinvocationPolicy: Never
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
  variables:
    - name: lists
      expression: '{"/spec/containers/": object.spec.?containers.orValue(null) != null ? object.spec.containers : []}'
    - name: old_lists
      expression: '{"/spec/containers/": oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []}'
    - name: old_containers
      expression: |-
        // The stored element of the same name
        oldObject == null
        ? {}
        : variables.lists.transformMapEntry(prefix, elements,
            elements.transformMapEntry(index, container,
              {?prefix + string(index): [container.?name.orValue("")].map(name,
                variables.old_lists[prefix].filter(other, [other.?name.orValue("")] == [name])
                  [?size(elements.transformList(before, other, before < index && [other.?name.orValue("")] == [name], before))])[0]}))
    - name: containers
      expression: "variables.lists.transformMapEntry(prefix, elements, elements.transformMapEntry(index, container, {prefix + string(index): container}))"
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !(object.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([]))
    - name: pod_defaults
      expression: |-
        // pod-defaults
        variables.may_edit ? variables.containers : {}
    - name: pod_defaults_cpu
      expression: |-
        variables.pod_defaults.transformMap(path, container,
          !container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() && !object.spec.?resources.hasValue() &&
          (oldObject == null || variables.old_containers[?path].?resources.?requests.?cpu == optional.of("100m")),
          container)
    - name: pod_defaults_memory
      expression: |-
        variables.pod_defaults.transformMap(path, container,
          !container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() && !object.spec.?resources.hasValue() &&
          (oldObject == null || variables.old_containers[?path].?resources.?requests.?memory == optional.of("128Mi")),
          container)
    - name: pod_defaults_privileged
      expression: |-
        variables.pod_defaults.transformMap(path, container,
          container.?securityContext.?privileged != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
          !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")) &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?privileged == optional.of(false)),
          container)
    - name: pod_defaults_allowPrivilegeEscalation
      expression: |-
        variables.pod_defaults.transformMap(path, container,
          container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
          (path in variables.pod_defaults_privileged ? optional.of(dyn(false)) : container.?securityContext.?privileged) != optional.of(true) &&
          !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN") &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?allowPrivilegeEscalation == optional.of(false)),
          container)
    - name: pod_defaults_runAsNonRoot
      expression: |-
        variables.pod_defaults.transformMap(path, container,
          container.?securityContext.?runAsNonRoot != optional.of(true) &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?runAsNonRoot == optional.of(true)),
          container)
    - name: pod_defaults_type
      expression: |-
        variables.may_edit && !object.spec.?securityContext.?seccompProfile.?type.hasValue() && object.spec.?os.?name != optional.of("windows") &&
        !object.metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
        (oldObject == null || oldObject.?spec.?securityContext.?seccompProfile.?type == optional.of("RuntimeDefault"))
    - name: pod_defaults_drop
      expression: |-
        variables.pod_defaults.transformMap(path, container,
          !("ALL" in container.?securityContext.?capabilities.?drop.orValue([])) && object.spec.?os.?name != optional.of("windows") &&
          (oldObject == null ||
           [variables.old_containers[?path].?securityContext.?capabilities.?drop.orValue([])] ==
           [container.?securityContext.?capabilities.?drop.orValue([]) + ["ALL"]]),
          container)
    - name: needs_webhook
      expression: |-
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.pod_defaults.exists(path, container,
          size(container.?volumeMounts.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?drop.orValue([])) > 200)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.spec.?securityContext.hasValue() && !variables.needs_webhook && variables.pod_defaults_type
           ? [JSONPatch{op: "add", path: "/spec/securityContext", value: {}}] : []) +
          (!object.spec.?securityContext.?seccompProfile.hasValue() && !variables.needs_webhook && variables.pod_defaults_type
           ? [JSONPatch{op: "add", path: "/spec/securityContext/seccompProfile", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // Missing parents in lists
             variables.containers.transformList(path, container,
               !container.?resources.hasValue() && (path in variables.pod_defaults_cpu || path in variables.pod_defaults_memory),
               JSONPatch{op: "add", path: path + "/resources", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.hasValue() &&
               (path in variables.pod_defaults_privileged ||
                path in variables.pod_defaults_allowPrivilegeEscalation ||
                path in variables.pod_defaults_runAsNonRoot ||
                path in variables.pod_defaults_drop),
               JSONPatch{op: "add", path: path + "/securityContext", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?resources.?requests.hasValue() && (path in variables.pod_defaults_cpu || path in variables.pod_defaults_memory),
               JSONPatch{op: "add", path: path + "/resources/requests", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.hasValue() && path in variables.pod_defaults_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.?drop.hasValue() && path in variables.pod_defaults_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop", value: []}) +
             // pod-defaults
             variables.pod_defaults_cpu.transformList(path, container, JSONPatch{op: "add", path: path + "/resources/requests/cpu", value: "100m"}) +
             variables.pod_defaults_memory.transformList(path, container, JSONPatch{op: "add", path: path + "/resources/requests/memory", value: "128Mi"}) +
             variables.pod_defaults_privileged.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/privileged", value: false}) +
             variables.pod_defaults_allowPrivilegeEscalation.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/allowPrivilegeEscalation", value: false}) +
             variables.pod_defaults_runAsNonRoot.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/runAsNonRoot", value: true}) +
             (variables.pod_defaults_type ? [JSONPatch{op: "add", path: "/spec/securityContext/seccompProfile/type", value: "RuntimeDefault"}] : []) +
             variables.pod_defaults_drop.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop/-", value: "ALL"})
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: pods.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: pods.kube-usher.dev
---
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
