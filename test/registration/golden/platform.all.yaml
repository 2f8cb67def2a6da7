apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: cronjobs.batch.kube-usher.dev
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
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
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
  variables:
    - name: lists
      expression: |-
        {
          "/spec/jobTemplate/spec/template/spec/containers/":
            dyn(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []),
          "/spec/jobTemplate/spec/template/spec/initContainers/": dyn(object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]))}
    - name: old_lists
      expression: |-
        {
          "/spec/jobTemplate/spec/template/spec/containers/": dyn(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null
          ? oldObject.spec.jobTemplate.spec.template.spec.containers : []),
          "/spec/jobTemplate/spec/template/spec/initContainers/": dyn(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([]))}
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
    - name: harden_scope
      expression: |-
        !((request.namespace == "vendor" &&
          (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
         request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer")
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
    - name: harden
      expression: |-
        // harden
        variables.harden_scope && variables.may_edit ? variables.containers : {}
    - name: harden_privileged
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?privileged != optional.of(false) && object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
          !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")) &&
          (!(path in variables.old_containers) ||
           container.?securityContext.?privileged != variables.old_containers[?path].?securityContext.?privileged ||
           !(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?os.?name != optional.of("windows") &&
            !variables.old_containers[?path].?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")))),
          container)
    - name: harden_allowPrivilegeEscalation
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?allowPrivilegeEscalation != optional.of(false) &&
          object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
          (path in variables.harden_privileged ? optional.of(dyn(false)) : container.?securityContext.?privileged) != optional.of(true) &&
          !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN") &&
          (!(path in variables.old_containers) ||
           container.?securityContext.?allowPrivilegeEscalation != variables.old_containers[?path].?securityContext.?allowPrivilegeEscalation ||
           !(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?os.?name != optional.of("windows") &&
            variables.old_containers[?path].?securityContext.?privileged != optional.of(true) &&
            !variables.old_containers[?path].?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN"))),
          container)
    - name: harden_runAsNonRoot
      expression: |-
        variables.harden.transformMap(path, container,
          !container.?securityContext.?runAsNonRoot.hasValue() &&
          (!(path in variables.old_containers) || variables.old_containers[?path].?securityContext.?runAsNonRoot.hasValue()),
          container)
    - name: harden_drop
      expression: |-
        variables.harden.transformMap(path, container,
          !("ALL" in container.?securityContext.?capabilities.?drop.orValue([])) &&
          object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
          (!(path in variables.old_containers) ||
           [container.?securityContext.?capabilities.?drop] != [variables.old_containers[?path].?securityContext.?capabilities.?drop]),
          container)
    - name: harden_type
      expression: |-
        variables.harden_scope && variables.may_edit && !object.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
        object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
        !object.spec.jobTemplate.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
        (oldObject == null || oldObject.?spec.?jobTemplate.?spec.?template.?spec.?securityContext.?seccompProfile.?type.hasValue())
    - name: pull_secret_imagePullSecrets
      expression: |-
        variables.may_edit &&
        !object.spec.jobTemplate.spec.template.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull")) &&
        (oldObject == null ||
         [object.spec.jobTemplate.spec.template.spec.?imagePullSecrets] != [oldObject.?spec.?jobTemplate.?spec.?template.?spec.?imagePullSecrets])
    - name: team_value
      expression: namespaceObject.?metadata.?labels.?team.orValue("unassigned")
    - name: cost_labels_template_needs_webhook
      expression: size(object.metadata.?ownerReferences.orValue([])) > 200
    - name: cost_labels_template_team
      expression: |-
        !variables.cost_labels_template_needs_webhook && variables.may_edit &&
        object.spec.jobTemplate.spec.template.?metadata.?labels.?team != optional.of(variables.team_value) &&
        (oldObject == null ||
         [object.spec.jobTemplate.spec.template.?metadata.?labels.?team] != [oldObject.?spec.?jobTemplate.?spec.?template.?metadata.?labels.?team])
    - name: cost_center_value
      expression: namespaceObject.?metadata.?labels[?"cost-center"].orValue("unassigned")
    - name: cost_labels_template_cost_center
      expression: |-
        !variables.cost_labels_template_needs_webhook && variables.may_edit &&
        object.spec.jobTemplate.spec.template.?metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_value) &&
        (oldObject == null ||
         [object.spec.jobTemplate.spec.template.?metadata.?labels[?"cost-center"]] !=
         [oldObject.?spec.?jobTemplate.?spec.?template.?metadata.?labels[?"cost-center"]])
    - name: team_label
      expression: '[namespaceObject.?metadata.?labels.?team.orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: cost_labels_team
      expression: object.metadata.?labels.?team != optional.of(variables.team_label)
    - name: cost_center_label
      expression: '[namespaceObject.?metadata.?labels[?"cost-center"].orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: cost_labels_cost_center
      expression: object.metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_label)
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.harden.exists(path, container,
          size(container.?volumeMounts.orValue([])) > 200 ||
          size(variables.old_containers[?path].?volumeMounts.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(variables.old_containers[?path].?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?drop.orValue([])) > 200) ||
        size(object.spec.jobTemplate.spec.template.spec.?imagePullSecrets.orValue([])) > 200 ||
        // mirror
        (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
         !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true)) &&
         [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
         object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
           size(containers) > 200 ||
           containers.exists(container,
             (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
             !container.?image.orValue("").startsWith("localhost/")))) ||
        // old-annotation
        (!oldObject.?metadata.?deletionTimestamp.hasValue() && object.metadata.?annotations[?"example.com/old"].hasValue() &&
         (oldObject == null || [object.metadata.?annotations[?"example.com/old"]] != [oldObject.?metadata.?annotations[?"example.com/old"]])) ||
        variables.cost_labels_template_needs_webhook
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.metadata.?labels.hasValue() && (variables.cost_labels_team || variables.cost_labels_cost_center)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!object.spec.jobTemplate.spec.template.?metadata.hasValue() && (variables.cost_labels_template_team || variables.cost_labels_template_cost_center)
           ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/metadata", value: {}}] : []) +
          (!object.spec.jobTemplate.spec.template.spec.?securityContext.hasValue() && !variables.needs_webhook && variables.harden_type
           ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/spec/securityContext", value: {}}] : []) +
          (!object.spec.jobTemplate.spec.template.spec.?imagePullSecrets.hasValue() && !variables.needs_webhook && variables.pull_secret_imagePullSecrets
           ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/spec/imagePullSecrets", value: []}] : []) +
          (!object.spec.jobTemplate.spec.template.?metadata.?labels.hasValue() &&
           (variables.cost_labels_template_team || variables.cost_labels_template_cost_center)
           ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/metadata/labels", value: {}}] : []) +
          (!object.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.hasValue() && !variables.needs_webhook && variables.harden_type
           ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/spec/securityContext/seccompProfile", value: {}}] : []) +
          // cost-labels-template
          (variables.cost_labels_template_team
           ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/metadata/labels/team", value: variables.team_value}] : []) +
          (variables.cost_labels_template_cost_center
           ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/metadata/labels/cost-center", value: variables.cost_center_value}] : []) +
          // cost-labels
          (variables.cost_labels_team ? [JSONPatch{op: "add", path: "/metadata/labels/team", value: variables.team_label}] : []) +
          (variables.cost_labels_cost_center ? [JSONPatch{op: "add", path: "/metadata/labels/cost-center", value: variables.cost_center_label}] : []) +
          (!variables.needs_webhook
           ?
             // Missing parents in lists
             variables.containers.transformList(path, container,
               !container.?securityContext.hasValue() &&
               (path in variables.harden_privileged ||
                path in variables.harden_allowPrivilegeEscalation ||
                path in variables.harden_runAsNonRoot ||
                path in variables.harden_drop),
               JSONPatch{op: "add", path: path + "/securityContext", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.hasValue() && path in variables.harden_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.?drop.hasValue() && path in variables.harden_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop", value: []}) +
             // harden
             variables.harden_privileged.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/privileged", value: false}) +
             variables.harden_allowPrivilegeEscalation.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/allowPrivilegeEscalation", value: false}) +
             variables.harden_runAsNonRoot.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/runAsNonRoot", value: true}) +
             variables.harden_drop.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop/-", value: "ALL"}) +
             (variables.harden_type
              ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/spec/securityContext/seccompProfile/type", value: "RuntimeDefault"}] : []) +
             // pull-secret
             (variables.pull_secret_imagePullSecrets
              ? [JSONPatch{op: "add", path: "/spec/jobTemplate/spec/template/spec/imagePullSecrets/-", value: {"name": "mirror-pull"}}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: cronjobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: cronjobs.batch.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: daemonsets.apps.deployments.apps.statefulsets.apps.kube-usher.dev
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
          - daemonsets
        operations:
          - CREATE
          - UPDATE
        scope: "*"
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
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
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
  variables:
    - name: lists
      expression: |-
        {
          "/spec/template/spec/containers/": dyn(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []),
          "/spec/template/spec/initContainers/": dyn(object.spec.template.spec.?initContainers.orValue([]))}
    - name: old_lists
      expression: |-
        {
          "/spec/template/spec/containers/":
            dyn(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []),
          "/spec/template/spec/initContainers/": dyn(oldObject.?spec.?template.?spec.?initContainers.orValue([]))}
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
    - name: harden_scope
      expression: |-
        !((request.namespace == "vendor" &&
          (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
         request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer")
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
    - name: harden
      expression: |-
        // harden
        variables.harden_scope && variables.may_edit ? variables.containers : {}
    - name: harden_privileged
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")) &&
          (!(path in variables.old_containers) ||
           container.?securityContext.?privileged != variables.old_containers[?path].?securityContext.?privileged ||
           !(oldObject.?spec.?template.?spec.?os.?name != optional.of("windows") &&
            !variables.old_containers[?path].?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")))),
          container)
    - name: harden_allowPrivilegeEscalation
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (path in variables.harden_privileged ? optional.of(dyn(false)) : container.?securityContext.?privileged) != optional.of(true) &&
          !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN") &&
          (!(path in variables.old_containers) ||
           container.?securityContext.?allowPrivilegeEscalation != variables.old_containers[?path].?securityContext.?allowPrivilegeEscalation ||
           !(oldObject.?spec.?template.?spec.?os.?name != optional.of("windows") &&
            variables.old_containers[?path].?securityContext.?privileged != optional.of(true) &&
            !variables.old_containers[?path].?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN"))),
          container)
    - name: harden_runAsNonRoot
      expression: |-
        variables.harden.transformMap(path, container,
          !container.?securityContext.?runAsNonRoot.hasValue() &&
          (!(path in variables.old_containers) || variables.old_containers[?path].?securityContext.?runAsNonRoot.hasValue()),
          container)
    - name: harden_drop
      expression: |-
        variables.harden.transformMap(path, container,
          !("ALL" in container.?securityContext.?capabilities.?drop.orValue([])) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (!(path in variables.old_containers) ||
           [container.?securityContext.?capabilities.?drop] != [variables.old_containers[?path].?securityContext.?capabilities.?drop]),
          container)
    - name: harden_type
      expression: |-
        variables.harden_scope && variables.may_edit && !object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
        object.spec.template.spec.?os.?name != optional.of("windows") &&
        !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
        (oldObject == null || oldObject.?spec.?template.?spec.?securityContext.?seccompProfile.?type.hasValue())
    - name: pull_secret_imagePullSecrets
      expression: |-
        variables.may_edit && !object.spec.template.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull")) &&
        (oldObject == null || [object.spec.template.spec.?imagePullSecrets] != [oldObject.?spec.?template.?spec.?imagePullSecrets])
    - name: team_value
      expression: namespaceObject.?metadata.?labels.?team.orValue("unassigned")
    - name: cost_labels_template_needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        (variables.may_edit && (object.spec.?selector.?matchLabels.?team.hasValue() || object.spec.?selector.?matchExpressions.hasValue()))
    - name: cost_labels_template_team
      expression: |-
        !variables.cost_labels_template_needs_webhook && variables.may_edit &&
        object.spec.template.?metadata.?labels.?team != optional.of(variables.team_value) &&
        (oldObject == null || [object.spec.template.?metadata.?labels.?team] != [oldObject.?spec.?template.?metadata.?labels.?team])
    - name: cost_center_value
      expression: namespaceObject.?metadata.?labels[?"cost-center"].orValue("unassigned")
    - name: cost_labels_template_needs_webhook_2
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        (variables.may_edit && (object.spec.?selector.?matchLabels[?"cost-center"].hasValue() || object.spec.?selector.?matchExpressions.hasValue()))
    - name: cost_labels_template_cost_center
      expression: |-
        !variables.cost_labels_template_needs_webhook_2 && variables.may_edit &&
        object.spec.template.?metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_value) &&
        (oldObject == null || [object.spec.template.?metadata.?labels[?"cost-center"]] != [oldObject.?spec.?template.?metadata.?labels[?"cost-center"]])
    - name: team_label
      expression: '[namespaceObject.?metadata.?labels.?team.orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: cost_labels_team
      expression: object.metadata.?labels.?team != optional.of(variables.team_label)
    - name: cost_center_label
      expression: '[namespaceObject.?metadata.?labels[?"cost-center"].orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: cost_labels_cost_center
      expression: object.metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_label)
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.harden.exists(path, container,
          size(container.?volumeMounts.orValue([])) > 200 ||
          size(variables.old_containers[?path].?volumeMounts.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(variables.old_containers[?path].?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?drop.orValue([])) > 200) ||
        size(object.spec.template.spec.?imagePullSecrets.orValue([])) > 200 ||
        // mirror
        (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
         !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true)) &&
         [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
         object.spec.template.spec.?initContainers.orValue([])].exists(containers,
           size(containers) > 200 ||
           containers.exists(container,
             (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
             !container.?image.orValue("").startsWith("localhost/")))) ||
        // old-annotation
        (!oldObject.?metadata.?deletionTimestamp.hasValue() && object.metadata.?annotations[?"example.com/old"].hasValue() &&
         (oldObject == null || [object.metadata.?annotations[?"example.com/old"]] != [oldObject.?metadata.?annotations[?"example.com/old"]])) ||
        variables.cost_labels_template_needs_webhook ||
        variables.cost_labels_template_needs_webhook_2
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.metadata.?labels.hasValue() && (variables.cost_labels_team || variables.cost_labels_cost_center)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!object.spec.template.?metadata.hasValue() && (variables.cost_labels_template_team || variables.cost_labels_template_cost_center)
           ? [JSONPatch{op: "add", path: "/spec/template/metadata", value: {}}] : []) +
          (!object.spec.template.spec.?securityContext.hasValue() && !variables.needs_webhook && variables.harden_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext", value: {}}] : []) +
          (!object.spec.template.spec.?imagePullSecrets.hasValue() && !variables.needs_webhook && variables.pull_secret_imagePullSecrets
           ? [JSONPatch{op: "add", path: "/spec/template/spec/imagePullSecrets", value: []}] : []) +
          (!object.spec.template.?metadata.?labels.hasValue() && (variables.cost_labels_template_team || variables.cost_labels_template_cost_center)
           ? [JSONPatch{op: "add", path: "/spec/template/metadata/labels", value: {}}] : []) +
          (!object.spec.template.spec.?securityContext.?seccompProfile.hasValue() && !variables.needs_webhook && variables.harden_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile", value: {}}] : []) +
          // cost-labels-template
          (variables.cost_labels_template_team ? [JSONPatch{op: "add", path: "/spec/template/metadata/labels/team", value: variables.team_value}] : []) +
          (variables.cost_labels_template_cost_center
           ? [JSONPatch{op: "add", path: "/spec/template/metadata/labels/cost-center", value: variables.cost_center_value}] : []) +
          // cost-labels
          (variables.cost_labels_team ? [JSONPatch{op: "add", path: "/metadata/labels/team", value: variables.team_label}] : []) +
          (variables.cost_labels_cost_center ? [JSONPatch{op: "add", path: "/metadata/labels/cost-center", value: variables.cost_center_label}] : []) +
          (!variables.needs_webhook
           ?
             // Missing parents in lists
             variables.containers.transformList(path, container,
               !container.?securityContext.hasValue() &&
               (path in variables.harden_privileged ||
                path in variables.harden_allowPrivilegeEscalation ||
                path in variables.harden_runAsNonRoot ||
                path in variables.harden_drop),
               JSONPatch{op: "add", path: path + "/securityContext", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.hasValue() && path in variables.harden_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.?drop.hasValue() && path in variables.harden_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop", value: []}) +
             // harden
             variables.harden_privileged.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/privileged", value: false}) +
             variables.harden_allowPrivilegeEscalation.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/allowPrivilegeEscalation", value: false}) +
             variables.harden_runAsNonRoot.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/runAsNonRoot", value: true}) +
             variables.harden_drop.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop/-", value: "ALL"}) +
             (variables.harden_type ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile/type", value: "RuntimeDefault"}] : []) +
             // pull-secret
             (variables.pull_secret_imagePullSecrets
              ? [JSONPatch{op: "add", path: "/spec/template/spec/imagePullSecrets/-", value: {"name": "mirror-pull"}}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: daemonsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: daemonsets.apps.deployments.apps.statefulsets.apps.kube-usher.dev
  matchResources:
    resourceRules:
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: daemonsets.apps.deployments.apps.statefulsets.apps.kube-usher.dev
  matchResources:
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
  reinvocationPolicy: IfNeeded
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
  variables:
    - name: lists
      expression: |-
        {
          "/spec/template/spec/containers/": dyn(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []),
          "/spec/template/spec/initContainers/": dyn(object.spec.template.spec.?initContainers.orValue([]))}
    - name: old_lists
      expression: |-
        {
          "/spec/template/spec/containers/":
            dyn(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []),
          "/spec/template/spec/initContainers/": dyn(oldObject.?spec.?template.?spec.?initContainers.orValue([]))}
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
    - name: harden_scope
      expression: |-
        !((request.namespace == "vendor" &&
          (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
         request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer")
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
    - name: harden
      expression: |-
        // harden
        variables.harden_scope && variables.may_edit ? variables.containers : {}
    - name: harden_privileged
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")) &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?privileged == optional.of(false)),
          container)
    - name: harden_allowPrivilegeEscalation
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (path in variables.harden_privileged ? optional.of(dyn(false)) : container.?securityContext.?privileged) != optional.of(true) &&
          !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN") &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?allowPrivilegeEscalation == optional.of(false)),
          container)
    - name: harden_runAsNonRoot
      expression: |-
        variables.harden.transformMap(path, container,
          !container.?securityContext.?runAsNonRoot.hasValue() &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?runAsNonRoot == optional.of(true)),
          container)
    - name: harden_drop
      expression: |-
        variables.harden.transformMap(path, container,
          !("ALL" in container.?securityContext.?capabilities.?drop.orValue([])) && object.spec.template.spec.?os.?name != optional.of("windows") &&
          (oldObject == null ||
           [variables.old_containers[?path].?securityContext.?capabilities.?drop.orValue([])] ==
           [container.?securityContext.?capabilities.?drop.orValue([]) + ["ALL"]]),
          container)
    - name: harden_type
      expression: |-
        variables.harden_scope && variables.may_edit && !object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
        object.spec.template.spec.?os.?name != optional.of("windows") &&
        !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
        (oldObject == null || oldObject.?spec.?template.?spec.?securityContext.?seccompProfile.?type == optional.of("RuntimeDefault"))
    - name: pull_secret_imagePullSecrets
      expression: |-
        variables.may_edit && !object.spec.template.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull")) &&
        (oldObject == null ||
         [oldObject.?spec.?template.?spec.?imagePullSecrets.orValue([])] ==
         [object.spec.template.spec.?imagePullSecrets.orValue([]) + [{"name": "mirror-pull"}]])
    - name: team_value
      expression: namespaceObject.?metadata.?labels.?team.orValue("unassigned")
    - name: cost_labels_template_needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        (variables.may_edit && (object.spec.?selector.?matchLabels.?team.hasValue() || object.spec.?selector.?matchExpressions.hasValue()))
    - name: cost_labels_template_team
      expression: |-
        !variables.cost_labels_template_needs_webhook && variables.may_edit &&
        object.spec.template.?metadata.?labels.?team != optional.of(variables.team_value) &&
        (oldObject == null ||
         (!object.spec.template.?metadata.?labels.?team.hasValue() && oldObject.?spec.?template.?metadata.?labels.?team == optional.of(variables.team_value)))
    - name: cost_center_value
      expression: namespaceObject.?metadata.?labels[?"cost-center"].orValue("unassigned")
    - name: cost_labels_template_needs_webhook_2
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        (variables.may_edit && (object.spec.?selector.?matchLabels[?"cost-center"].hasValue() || object.spec.?selector.?matchExpressions.hasValue()))
    - name: cost_labels_template_cost_center
      expression: |-
        !variables.cost_labels_template_needs_webhook_2 && variables.may_edit &&
        object.spec.template.?metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_value) &&
        (oldObject == null ||
         (!object.spec.template.?metadata.?labels[?"cost-center"].hasValue() &&
          oldObject.?spec.?template.?metadata.?labels[?"cost-center"] == optional.of(variables.cost_center_value)))
    - name: team_label
      expression: '[namespaceObject.?metadata.?labels.?team.orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: cost_labels_team
      expression: object.metadata.?labels.?team != optional.of(variables.team_label)
    - name: cost_center_label
      expression: '[namespaceObject.?metadata.?labels[?"cost-center"].orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: cost_labels_cost_center
      expression: object.metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_label)
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.harden.exists(path, container,
          size(container.?volumeMounts.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?drop.orValue([])) > 200) ||
        size(object.spec.template.spec.?imagePullSecrets.orValue([])) > 200 ||
        // mirror
        (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
         !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true)) &&
         [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
         object.spec.template.spec.?initContainers.orValue([])].exists(containers,
           size(containers) > 200 ||
           containers.exists(container,
             (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
             !container.?image.orValue("").startsWith("localhost/")))) ||
        // old-annotation
        (!oldObject.?metadata.?deletionTimestamp.hasValue() && object.metadata.?annotations[?"example.com/old"].hasValue() &&
         (oldObject == null || [object.metadata.?annotations[?"example.com/old"]] != [oldObject.?metadata.?annotations[?"example.com/old"]])) ||
        variables.cost_labels_template_needs_webhook ||
        variables.cost_labels_template_needs_webhook_2
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.metadata.?labels.hasValue() && (variables.cost_labels_team || variables.cost_labels_cost_center)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!object.spec.template.?metadata.hasValue() && (variables.cost_labels_template_team || variables.cost_labels_template_cost_center)
           ? [JSONPatch{op: "add", path: "/spec/template/metadata", value: {}}] : []) +
          (!object.spec.template.spec.?securityContext.hasValue() && !variables.needs_webhook && variables.harden_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext", value: {}}] : []) +
          (!object.spec.template.spec.?imagePullSecrets.hasValue() && !variables.needs_webhook && variables.pull_secret_imagePullSecrets
           ? [JSONPatch{op: "add", path: "/spec/template/spec/imagePullSecrets", value: []}] : []) +
          (!object.spec.template.?metadata.?labels.hasValue() && (variables.cost_labels_template_team || variables.cost_labels_template_cost_center)
           ? [JSONPatch{op: "add", path: "/spec/template/metadata/labels", value: {}}] : []) +
          (!object.spec.template.spec.?securityContext.?seccompProfile.hasValue() && !variables.needs_webhook && variables.harden_type
           ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile", value: {}}] : []) +
          // cost-labels-template
          (variables.cost_labels_template_team ? [JSONPatch{op: "add", path: "/spec/template/metadata/labels/team", value: variables.team_value}] : []) +
          (variables.cost_labels_template_cost_center
           ? [JSONPatch{op: "add", path: "/spec/template/metadata/labels/cost-center", value: variables.cost_center_value}] : []) +
          // cost-labels
          (variables.cost_labels_team ? [JSONPatch{op: "add", path: "/metadata/labels/team", value: variables.team_label}] : []) +
          (variables.cost_labels_cost_center ? [JSONPatch{op: "add", path: "/metadata/labels/cost-center", value: variables.cost_center_label}] : []) +
          (!variables.needs_webhook
           ?
             // Missing parents in lists
             variables.containers.transformList(path, container,
               !container.?securityContext.hasValue() &&
               (path in variables.harden_privileged ||
                path in variables.harden_allowPrivilegeEscalation ||
                path in variables.harden_runAsNonRoot ||
                path in variables.harden_drop),
               JSONPatch{op: "add", path: path + "/securityContext", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.hasValue() && path in variables.harden_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities", value: {}}) +
             variables.containers.transformList(path, container,
               !container.?securityContext.?capabilities.?drop.hasValue() && path in variables.harden_drop,
               JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop", value: []}) +
             // harden
             variables.harden_privileged.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/privileged", value: false}) +
             variables.harden_allowPrivilegeEscalation.transformList(path, container,
               JSONPatch{op: "add", path: path + "/securityContext/allowPrivilegeEscalation", value: false}) +
             variables.harden_runAsNonRoot.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/runAsNonRoot", value: true}) +
             variables.harden_drop.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop/-", value: "ALL"}) +
             (variables.harden_type ? [JSONPatch{op: "add", path: "/spec/template/spec/securityContext/seccompProfile/type", value: "RuntimeDefault"}] : []) +
             // pull-secret
             (variables.pull_secret_imagePullSecrets
              ? [JSONPatch{op: "add", path: "/spec/template/spec/imagePullSecrets/-", value: {"name": "mirror-pull"}}] : [])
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
  reinvocationPolicy: IfNeeded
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
        // tolerate-gpu, tolerate-pci
        [object.spec.?tolerations] != [oldObject.spec.?tolerations] ||
        // node-selector
        [object.spec.?nodeSelector[?"example.com/pool"]] != [oldObject.spec.?nodeSelector[?"example.com/pool"]] ||
        // cost-labels
        [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
        [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
  variables:
    - name: lists
      expression: |-
        {
          "/spec/containers/": dyn(object.spec.?containers.orValue(null) != null ? object.spec.containers : []),
          "/spec/initContainers/": dyn(object.spec.?initContainers.orValue([]))}
    - name: old_lists
      expression: |-
        {
          "/spec/containers/": dyn(oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []),
          "/spec/initContainers/": dyn(oldObject.?spec.?initContainers.orValue([]))}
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
    - name: harden_scope
      expression: |-
        !((request.namespace == "vendor" &&
          (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
         request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer")
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !(object.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([]))
    - name: harden
      expression: |-
        // harden
        variables.harden_scope && variables.may_edit ? variables.containers : {}
    - name: harden_privileged
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?privileged != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
          !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")) &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?privileged == optional.of(false)),
          container)
    - name: harden_allowPrivilegeEscalation
      expression: |-
        variables.harden.transformMap(path, container,
          container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
          (path in variables.harden_privileged ? optional.of(dyn(false)) : container.?securityContext.?privileged) != optional.of(true) &&
          !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN") &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?allowPrivilegeEscalation == optional.of(false)),
          container)
    - name: harden_runAsNonRoot
      expression: |-
        variables.harden.transformMap(path, container,
          !container.?securityContext.?runAsNonRoot.hasValue() &&
          (oldObject == null || variables.old_containers[?path].?securityContext.?runAsNonRoot == optional.of(true)),
          container)
    - name: harden_drop
      expression: |-
        variables.harden.transformMap(path, container,
          !("ALL" in container.?securityContext.?capabilities.?drop.orValue([])) && object.spec.?os.?name != optional.of("windows") &&
          (oldObject == null ||
           [variables.old_containers[?path].?securityContext.?capabilities.?drop.orValue([])] ==
           [container.?securityContext.?capabilities.?drop.orValue([]) + ["ALL"]]),
          container)
    - name: harden_type
      expression: |-
        variables.harden_scope && variables.may_edit && !object.spec.?securityContext.?seccompProfile.?type.hasValue() &&
        object.spec.?os.?name != optional.of("windows") && !object.metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
        (oldObject == null || oldObject.?spec.?securityContext.?seccompProfile.?type == optional.of("RuntimeDefault"))
    - name: requests_cpu
      expression: |-
        variables.harden.transformMap(path, container,
          !container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() && !object.spec.?resources.hasValue() &&
          (oldObject == null || variables.old_containers[?path].?resources.?requests.?cpu == optional.of("100m")),
          container)
    - name: requests_memory
      expression: |-
        variables.harden.transformMap(path, container,
          !container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() && !object.spec.?resources.hasValue() &&
          (oldObject == null || variables.old_containers[?path].?resources.?requests.?memory == optional.of("128Mi")),
          container)
    - name: pull_secret_imagePullSecrets
      expression: |-
        variables.may_edit && !object.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull")) &&
        (oldObject == null || [oldObject.?spec.?imagePullSecrets.orValue([])] == [object.spec.?imagePullSecrets.orValue([]) + [{"name": "mirror-pull"}]])
    - name: example_com_pool_value
      expression: namespaceObject.?metadata.?labels[?"example.com/pool"]
    - name: node_selector_example_com_pool
      expression: |-
        variables.may_edit && variables.example_com_pool_value.hasValue() &&
        object.spec.?nodeSelector[?"example.com/pool"] != optional.of(variables.example_com_pool_value.value()) &&
        (oldObject == null ||
         (!object.spec.?nodeSelector[?"example.com/pool"].hasValue() &&
          oldObject.?spec.?nodeSelector[?"example.com/pool"] == optional.of(variables.example_com_pool_value.value())))
    - name: tolerate_gpu_scope
      expression: namespaceObject.?metadata.?labels[?"example.com/pool"] == optional.of("gpu")
    - name: tolerate_gpu_tolerations
      expression: |-
        variables.tolerate_gpu_scope && variables.may_edit &&
        !object.spec.?tolerations.orValue([]).exists(element,
          element.?key == optional.of("example.com/pool") && element.?value == optional.of("gpu") && element.?effect == optional.of("NoSchedule")) &&
        (oldObject == null ||
         [oldObject.?spec.?tolerations.orValue([])] ==
         [object.spec.?tolerations.orValue([]) + [{"key": "example.com/pool", "value": "gpu", "effect": "NoSchedule"}]])
    - name: tolerate_pci_scope
      expression: namespaceObject.?metadata.?labels[?"example.com/pool"] == optional.of("pci")
    - name: tolerate_pci_tolerations
      expression: |-
        variables.tolerate_pci_scope && variables.may_edit &&
        !object.spec.?tolerations.orValue([]).exists(element,
          element.?key == optional.of("example.com/pool") && element.?value == optional.of("pci") && element.?effect == optional.of("NoSchedule")) &&
        (oldObject == null ||
         [oldObject.?spec.?tolerations.orValue([])] ==
         [object.spec.?tolerations.orValue([]) + [{"key": "example.com/pool", "value": "pci", "effect": "NoSchedule"}]])
    - name: team_label
      expression: '[namespaceObject.?metadata.?labels.?team.orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: old_record
      expression: oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")
    - name: is_controlled
      expression: |-
        object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true)) ||
        oldObject.?metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
    - name: team_is_withheld
      expression: |-
        variables.is_controlled &&
        !(oldObject.?metadata.?labels.?team.hasValue()
         ? "team=" + oldObject.metadata.labels.team in variables.old_record : !object.metadata.?labels.?team.hasValue())
    - name: record
      expression: object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")
    - name: cost_labels_needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        size(oldObject.?metadata.?ownerReferences.orValue([])) > 200 ||
        size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
        size(variables.old_record) > 40 ||
        size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
        size(variables.record) > 40
    - name: cost_labels_team
      expression: "!variables.cost_labels_needs_webhook && object.metadata.?labels.?team != optional.of(variables.team_label) && !variables.team_is_withheld"
    - name: cost_labels_team_unrecord
      expression: |-
        !variables.cost_labels_needs_webhook && variables.team_is_withheld && variables.record.exists(entry, entry.startsWith("team=")) &&
        object.metadata.?labels.?team != optional.of(variables.team_label)
    - name: cost_center_label
      expression: '[namespaceObject.?metadata.?labels[?"cost-center"].orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: cost_center_is_withheld
      expression: |-
        variables.is_controlled &&
        !(oldObject.?metadata.?labels[?"cost-center"].hasValue()
         ? "cost-center=" + oldObject.metadata.labels["cost-center"] in variables.old_record : !object.metadata.?labels[?"cost-center"].hasValue())
    - name: cost_labels_cost_center
      expression: |-
        !variables.cost_labels_needs_webhook && object.metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_label) &&
        !variables.cost_center_is_withheld
    - name: cost_labels_cost_center_unrecord
      expression: |-
        !variables.cost_labels_needs_webhook && variables.cost_center_is_withheld && variables.record.exists(entry, entry.startsWith("cost-center=")) &&
        object.metadata.?labels[?"cost-center"] != optional.of(variables.cost_center_label)
    - name: needs_webhook
      expression: |-
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.harden.exists(path, container,
          size(container.?volumeMounts.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
          size(container.?securityContext.?capabilities.?drop.orValue([])) > 200) ||
        size(object.spec.?imagePullSecrets.orValue([])) > 200 ||
        size(object.spec.?tolerations.orValue([])) > 200 ||
        size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        size(oldObject.?metadata.?ownerReferences.orValue([])) > 200 ||
        size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
        size(variables.old_record) > 40 ||
        // mirror
        (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
         !(object.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([])) &&
         [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) + object.spec.?initContainers.orValue([])].exists(containers,
           size(containers) > 200 ||
           containers.exists(container,
             (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
             !container.?image.orValue("").startsWith("localhost/")))) ||
        variables.cost_labels_needs_webhook
    - name: edited_labels
      expression: |-
        (variables.cost_labels_team ? ["team"] : []) +
        (variables.cost_labels_team_unrecord ? ["team"] : []) +
        (variables.cost_labels_cost_center ? ["cost-center"] : []) +
        (variables.cost_labels_cost_center_unrecord ? ["cost-center"] : [])
    - name: new_record
      expression: |-
        [(oldObject == null ? variables.record : variables.old_record).filter(entry, entry != "" && !(entry.split("=")[0] in variables.edited_labels)) +
        (variables.cost_labels_team ? ["team=" + variables.team_label] : []) +
        (variables.cost_labels_cost_center ? ["cost-center=" + variables.cost_center_label] : [])].map(texts,
          [texts.transformMapEntry(index, text, {size(texts.transformList(at, other, other < text || (other == text && at < index), at)): text})]
            .map(byPosition,
              texts.transformList(index, text, byPosition[index]))[0])[0].join(",")
    - name: record_changes
      expression: |-
        // The record of the labels that kube-usher wrote on an object that has a controller
        size(variables.edited_labels) > 0 && variables.is_controlled &&
        [variables.new_record] != [object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")]
    - name: concerns_a_rule
      expression: |-
        // As the match condition, but with each namespaceSelector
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
        // tolerate-gpu, tolerate-pci
        ((namespaceObject.?metadata.?labels[?"example.com/pool"] == optional.of("gpu") ||
          namespaceObject.?metadata.?labels[?"example.com/pool"] == optional.of("pci")) &&
         [object.spec.?tolerations] != [oldObject.spec.?tolerations]) ||
        // cost-labels
        [dyn(object.metadata.?labels.?team), dyn(object.metadata.?labels[?"cost-center"])] !=
        [dyn(oldObject.metadata.?labels.?team), dyn(oldObject.metadata.?labels[?"cost-center"])]
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          variables.concerns_a_rule
          ?
            // Missing parents
            (!object.spec.?securityContext.hasValue() && !variables.needs_webhook && variables.harden_type
             ? [JSONPatch{op: "add", path: "/spec/securityContext", value: {}}] : []) +
            (!object.spec.?imagePullSecrets.hasValue() && !variables.needs_webhook && variables.pull_secret_imagePullSecrets
             ? [JSONPatch{op: "add", path: "/spec/imagePullSecrets", value: []}] : []) +
            (!object.spec.?nodeSelector.hasValue() && variables.node_selector_example_com_pool
             ? [JSONPatch{op: "add", path: "/spec/nodeSelector", value: {}}] : []) +
            (!object.spec.?tolerations.hasValue() && !variables.needs_webhook && (variables.tolerate_gpu_tolerations || variables.tolerate_pci_tolerations)
             ? [JSONPatch{op: "add", path: "/spec/tolerations", value: []}] : []) +
            (!object.metadata.?labels.hasValue() && (variables.cost_labels_team || variables.cost_labels_cost_center)
             ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
            (!object.metadata.?annotations.hasValue() && variables.record_changes && variables.new_record != ""
             ? [JSONPatch{op: "add", path: "/metadata/annotations", value: {}}] : []) +
            (!object.spec.?securityContext.?seccompProfile.hasValue() && !variables.needs_webhook && variables.harden_type
             ? [JSONPatch{op: "add", path: "/spec/securityContext/seccompProfile", value: {}}] : []) +
            // node-selector
            (variables.node_selector_example_com_pool
             ? [JSONPatch{op: "add", path: "/spec/nodeSelector/example.com~1pool", value: variables.example_com_pool_value.value()}] : []) +
            // cost-labels
            (variables.cost_labels_team ? [JSONPatch{op: "add", path: "/metadata/labels/team", value: variables.team_label}] : []) +
            (variables.cost_labels_cost_center ? [JSONPatch{op: "add", path: "/metadata/labels/cost-center", value: variables.cost_center_label}] : []) +
            // The record of the labels that kube-usher wrote on an object that has a controller
            (variables.record_changes && variables.new_record != ""
             ? [JSONPatch{op: "add", path: "/metadata/annotations/kube-usher.dev~1written-labels", value: variables.new_record}] : []) +
            (variables.record_changes && variables.new_record == ""
             ? [JSONPatch{op: "remove", path: "/metadata/annotations/kube-usher.dev~1written-labels"}] : []) +
            (!variables.needs_webhook
             ?
               // Missing parents in lists
               variables.containers.transformList(path, container,
                 !container.?securityContext.hasValue() &&
                 (path in variables.harden_privileged ||
                  path in variables.harden_allowPrivilegeEscalation ||
                  path in variables.harden_runAsNonRoot ||
                  path in variables.harden_drop),
                 JSONPatch{op: "add", path: path + "/securityContext", value: {}}) +
               variables.containers.transformList(path, container,
                 !container.?resources.hasValue() && (path in variables.requests_cpu || path in variables.requests_memory),
                 JSONPatch{op: "add", path: path + "/resources", value: {}}) +
               variables.containers.transformList(path, container,
                 !container.?securityContext.?capabilities.hasValue() && path in variables.harden_drop,
                 JSONPatch{op: "add", path: path + "/securityContext/capabilities", value: {}}) +
               variables.containers.transformList(path, container,
                 !container.?resources.?requests.hasValue() && (path in variables.requests_cpu || path in variables.requests_memory),
                 JSONPatch{op: "add", path: path + "/resources/requests", value: {}}) +
               variables.containers.transformList(path, container,
                 !container.?securityContext.?capabilities.?drop.hasValue() && path in variables.harden_drop,
                 JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop", value: []}) +
               // harden
               variables.harden_privileged.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/privileged", value: false}) +
               variables.harden_allowPrivilegeEscalation.transformList(path, container,
                 JSONPatch{op: "add", path: path + "/securityContext/allowPrivilegeEscalation", value: false}) +
               variables.harden_runAsNonRoot.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/runAsNonRoot", value: true}) +
               variables.harden_drop.transformList(path, container, JSONPatch{op: "add", path: path + "/securityContext/capabilities/drop/-", value: "ALL"}) +
               (variables.harden_type ? [JSONPatch{op: "add", path: "/spec/securityContext/seccompProfile/type", value: "RuntimeDefault"}] : []) +
               // requests
               variables.requests_cpu.transformList(path, container, JSONPatch{op: "add", path: path + "/resources/requests/cpu", value: "100m"}) +
               variables.requests_memory.transformList(path, container, JSONPatch{op: "add", path: path + "/resources/requests/memory", value: "128Mi"}) +
               // pull-secret
               (variables.pull_secret_imagePullSecrets ? [JSONPatch{op: "add", path: "/spec/imagePullSecrets/-", value: {"name": "mirror-pull"}}] : []) +
               // tolerate-gpu
               (variables.tolerate_gpu_tolerations
                ? [JSONPatch{op: "add", path: "/spec/tolerations/-", value: {"key": "example.com/pool", "value": "gpu", "effect": "NoSchedule"}}] : []) +
               // tolerate-pci
               (variables.tolerate_pci_tolerations
                ? [JSONPatch{op: "add", path: "/spec/tolerations/-", value: {"key": "example.com/pool", "value": "pci", "effect": "NoSchedule"}}] : [])
             : [])
          : []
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
kind: MutatingAdmissionPolicyBinding
metadata:
  name: statefulsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: daemonsets.apps.deployments.apps.statefulsets.apps.kube-usher.dev
  matchResources:
    resourceRules:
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronjobs.batch.kube-usher.dev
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
  failurePolicy: Fail
  variables:
    - name: owner_owner
      expression: |-
        [object.metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(object.metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_violations
      expression: dyn(variables.owner_owner).filter(group, size(group) > 0)
    - name: owner_old_owner
      expression: |-
        [oldObject.?metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(oldObject.?metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_old_violations
      expression: dyn(variables.owner_old_owner).filter(group, size(group) > 0)
    - name: owner_old_ones
      expression: "oldObject != null ? variables.owner_old_violations : []"
    - name: owner
      expression: |-
        // owner
        size(variables.owner_violations) <= 0 || [variables.owner_violations] == [variables.owner_old_ones]
        ? {}
        : size(variables.owner_old_ones) > 0
          ? (size(variables.owner_violations) > 20 ||
             variables.owner_violations.exists(group, size(group) > 20) ||
             size(variables.owner_old_ones) > 20 ||
             variables.owner_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule owner: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (Every workload has an owner. See https://wiki.example.com/owners)"}
             : [variables.owner_violations.map(group, group.filter(violation, !variables.owner_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule owner: " + dyn(added[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"} : {})[0])
          : {"Forbidden":
              "rule owner: " + dyn(variables.owner_violations[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"}
    - name: denials
      expression: "[variables.owner]"
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronjobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: cronjobs.batch.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: daemonsets.apps.kube-usher.dev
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
  failurePolicy: Fail
  variables:
    - name: owner_owner
      expression: |-
        [object.metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(object.metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_violations
      expression: dyn(variables.owner_owner).filter(group, size(group) > 0)
    - name: owner_old_owner
      expression: |-
        [oldObject.?metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(oldObject.?metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_old_violations
      expression: dyn(variables.owner_old_owner).filter(group, size(group) > 0)
    - name: owner_old_ones
      expression: "oldObject != null ? variables.owner_old_violations : []"
    - name: owner
      expression: |-
        // owner
        size(variables.owner_violations) <= 0 || [variables.owner_violations] == [variables.owner_old_ones]
        ? {}
        : size(variables.owner_old_ones) > 0
          ? (size(variables.owner_violations) > 20 ||
             variables.owner_violations.exists(group, size(group) > 20) ||
             size(variables.owner_old_ones) > 20 ||
             variables.owner_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule owner: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (Every workload has an owner. See https://wiki.example.com/owners)"}
             : [variables.owner_violations.map(group, group.filter(violation, !variables.owner_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule owner: " + dyn(added[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"} : {})[0])
          : {"Forbidden":
              "rule owner: " + dyn(variables.owner_violations[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"}
    - name: denials
      expression: "[variables.owner]"
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: daemonsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: daemonsets.apps.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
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
          - deployments/status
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
  variables:
    - name: owner_owner
      expression: |-
        [object.metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(object.metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_violations
      expression: dyn(variables.owner_owner).filter(group, size(group) > 0)
    - name: owner_old_owner
      expression: |-
        [oldObject.?metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(oldObject.?metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_old_violations
      expression: dyn(variables.owner_old_owner).filter(group, size(group) > 0)
    - name: owner_old_ones
      expression: "oldObject != null ? variables.owner_old_violations : []"
    - name: owner
      expression: |-
        // owner
        size(variables.owner_violations) <= 0 || [variables.owner_violations] == [variables.owner_old_ones]
        ? {}
        : size(variables.owner_old_ones) > 0
          ? (size(variables.owner_violations) > 20 ||
             variables.owner_violations.exists(group, size(group) > 20) ||
             size(variables.owner_old_ones) > 20 ||
             variables.owner_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule owner: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (Every workload has an owner. See https://wiki.example.com/owners)"}
             : [variables.owner_violations.map(group, group.filter(violation, !variables.owner_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule owner: " + dyn(added[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"} : {})[0])
          : {"Forbidden":
              "rule owner: " + dyn(variables.owner_violations[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"}
    - name: denials
      expression: "[variables.owner]"
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: deployments.apps.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ingresses.networking.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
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
  failurePolicy: Fail
  variables:
    - name: freeze_ingress_class_spec_ingressClassName
      expression: |-
        // freeze-ingress-class: spec.ingressClassName
        !(request.userInfo.?username.orValue("") in ["system:serviceaccount:ci:deployer"])
        ? (oldObject.spec.?ingressClassName.orValue("") == "" && object.spec.?ingressClassName.orValue("") == ""
           ? {} : [oldObject.spec.?ingressClassName] != [object.spec.?ingressClassName] ? {"Forbidden": "An Ingress keeps its class."} : {})
        : {}
    - name: freeze_ingress_class_metadata_annotations_kubernetes_io_ingress_class
      expression: |-
        // freeze-ingress-class: metadata.annotations["kubernetes.io/ingress.class"]
        !(request.userInfo.?username.orValue("") in ["system:serviceaccount:ci:deployer"])
        ? (oldObject.metadata.?annotations[?"kubernetes.io/ingress.class"].orValue("") == "" &&
           object.metadata.?annotations[?"kubernetes.io/ingress.class"].orValue("") == ""
           ? {}
           : [oldObject.metadata.?annotations[?"kubernetes.io/ingress.class"]] != [object.metadata.?annotations[?"kubernetes.io/ingress.class"]]
             ? {"Forbidden": "An Ingress keeps its class."} : {})
        : {}
    - name: denials
      expression: dyn([variables.freeze_ingress_class_spec_ingressClassName]) + dyn([variables.freeze_ingress_class_metadata_annotations_kubernetes_io_ingress_class])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: ingresses.networking.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: ingresses.networking.k8s.io.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: services.kube-usher.dev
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
  failurePolicy: Fail
  variables:
    - name: freeze_service_type_spec_type
      expression: |-
        // freeze-service-type: spec.type
        !(request.userInfo.?username.orValue("") in ["system:serviceaccount:ci:deployer"])
        ? (oldObject.spec.?type.orValue("") == "" ? {} : [oldObject.spec.?type] != [object.spec.?type] ? {"Forbidden": "A Service keeps its type."} : {}) : {}
    - name: denials
      expression: "[variables.freeze_service_type_spec_type]"
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: services.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: services.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: statefulsets.apps.kube-usher.dev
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
  failurePolicy: Fail
  variables:
    - name: owner_owner
      expression: |-
        [object.metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(object.metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_violations
      expression: dyn(variables.owner_owner).filter(group, size(group) > 0)
    - name: owner_old_owner
      expression: |-
        [oldObject.?metadata.?labels.?owner.orValue("") == ""
        ? [[dyn(["metadata.labels.owner must be set and not empty"]), dyn(oldObject.?metadata.?labels.?owner.orValue(dyn(null)))]] : []]
    - name: owner_old_violations
      expression: dyn(variables.owner_old_owner).filter(group, size(group) > 0)
    - name: owner_old_ones
      expression: "oldObject != null ? variables.owner_old_violations : []"
    - name: owner
      expression: |-
        // owner
        size(variables.owner_violations) <= 0 || [variables.owner_violations] == [variables.owner_old_ones]
        ? {}
        : size(variables.owner_old_ones) > 0
          ? (size(variables.owner_violations) > 20 ||
             variables.owner_violations.exists(group, size(group) > 20) ||
             size(variables.owner_old_ones) > 20 ||
             variables.owner_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule owner: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (Every workload has an owner. See https://wiki.example.com/owners)"}
             : [variables.owner_violations.map(group, group.filter(violation, !variables.owner_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule owner: " + dyn(added[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"} : {})[0])
          : {"Forbidden":
              "rule owner: " + dyn(variables.owner_violations[0][0][0]).join() + " (Every workload has an owner. See https://wiki.example.com/owners)"}
    - name: denials
      expression: "[variables.owner]"
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: statefulsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: statefulsets.apps.kube-usher.dev
  validationActions:
    - Deny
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
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           (
             // mirror
             [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
             object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
                 !container.?image.orValue("").startsWith("localhost/"))) ||
             // harden
             (!((request.namespace == "vendor" &&
                (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
               request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
              ([(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) +
               object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])].exists(containers,
                 size(containers) > 50 ||
                 containers.exists(container,
                   (container.?securityContext.?privileged != optional.of(false) &&
                    object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
                    (size(container.?volumeMounts.orValue([])) > 200 ||
                     !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")))) ||
                   (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) &&
                    object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
                    container.?securityContext.?privileged != optional.of(true) &&
                    (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                     !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN"))) ||
                   !container.?securityContext.?runAsNonRoot.hasValue() ||
                   ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                     !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                    object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows")))) ||
               (!object.spec.jobTemplate.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
                object.spec.jobTemplate.spec.template.spec.?os.?name != optional.of("windows") &&
                !object.spec.jobTemplate.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
                (oldObject == null || oldObject.?spec.?jobTemplate.?spec.?template.?spec.?securityContext.?seccompProfile.?type.hasValue())))) ||
             // pull-secret
             ((size(object.spec.jobTemplate.spec.template.spec.?imagePullSecrets.orValue([])) > 200 ||
               !object.spec.jobTemplate.spec.template.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull"))) &&
              (oldObject == null ||
               [object.spec.jobTemplate.spec.template.spec.?imagePullSecrets] != [oldObject.?spec.?jobTemplate.?spec.?template.?spec.?imagePullSecrets])))) ||
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           // old-annotation
           object.metadata.?annotations[?"example.com/old"].hasValue() &&
           (oldObject == null || [object.metadata.?annotations[?"example.com/old"]] != [oldObject.?metadata.?annotations[?"example.com/old"]]))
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
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           (
             // mirror
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
                 !container.?image.orValue("").startsWith("localhost/"))) ||
             // harden
             (!((request.namespace == "vendor" &&
                (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
               request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
              ([(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
               object.spec.template.spec.?initContainers.orValue([])].exists(containers,
                 size(containers) > 50 ||
                 containers.exists(container,
                   (container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
                    (size(container.?volumeMounts.orValue([])) > 200 ||
                     !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional")))) ||
                   (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) &&
                    object.spec.template.spec.?os.?name != optional.of("windows") && container.?securityContext.?privileged != optional.of(true) &&
                    (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                     !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN"))) ||
                   !container.?securityContext.?runAsNonRoot.hasValue() ||
                   ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                     !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                    object.spec.template.spec.?os.?name != optional.of("windows")))) ||
               (!object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
                object.spec.template.spec.?os.?name != optional.of("windows") &&
                !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() &&
                (oldObject == null || oldObject.?spec.?template.?spec.?securityContext.?seccompProfile.?type.hasValue())))) ||
             // pull-secret
             ((size(object.spec.template.spec.?imagePullSecrets.orValue([])) > 200 ||
               !object.spec.template.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull"))) &&
              (oldObject == null || [object.spec.template.spec.?imagePullSecrets] != [oldObject.?spec.?template.?spec.?imagePullSecrets])) ||
             // cost-labels-template
             object.spec.?selector.?matchLabels.?team.hasValue() ||
             object.spec.?selector.?matchExpressions.hasValue() ||
             object.spec.?selector.?matchLabels[?"cost-center"].hasValue())) ||
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           // old-annotation
           object.metadata.?annotations[?"example.com/old"].hasValue() &&
           (oldObject == null || [object.metadata.?annotations[?"example.com/old"]] != [oldObject.?metadata.?annotations[?"example.com/old"]]))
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
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
           (
             // mirror
             [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
             object.spec.template.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
                 !container.?image.orValue("").startsWith("localhost/"))) ||
             // harden
             (!((request.namespace == "vendor" &&
                (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
               request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
              ([(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) +
               object.spec.template.spec.?initContainers.orValue([])].exists(containers,
                 size(containers) > 50 ||
                 containers.exists(container,
                   (container.?securityContext.?privileged != optional.of(false) && object.spec.template.spec.?os.?name != optional.of("windows") &&
                    (size(container.?volumeMounts.orValue([])) > 200 ||
                     !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional"))) &&
                    oldObject == null) ||
                   (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) &&
                    object.spec.template.spec.?os.?name != optional.of("windows") && container.?securityContext.?privileged != optional.of(true) &&
                    (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                     !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN")) &&
                    oldObject == null) ||
                   (!container.?securityContext.?runAsNonRoot.hasValue() && oldObject == null) ||
                   ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                     !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                    object.spec.template.spec.?os.?name != optional.of("windows") && oldObject == null))) ||
               (!object.spec.template.spec.?securityContext.?seccompProfile.?type.hasValue() &&
                object.spec.template.spec.?os.?name != optional.of("windows") &&
                !object.spec.template.?metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() && oldObject == null))) ||
             // pull-secret
             ((size(object.spec.template.spec.?imagePullSecrets.orValue([])) > 200 ||
               !object.spec.template.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull"))) &&
              oldObject == null) ||
             // cost-labels-template
             object.spec.?selector.?matchLabels.?team.hasValue() ||
             object.spec.?selector.?matchExpressions.hasValue() ||
             object.spec.?selector.?matchLabels[?"cost-center"].hasValue())) ||
          // harden
          (!((request.namespace == "vendor" &&
             (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
            request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
           oldObject != null &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.template.spec.?securityContext.?seccompProfile.?type),
               dyn([
                 dyn(version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []),
                 dyn(version.spec.template.spec.?initContainers.orValue([]))].map(elements,
                 size(elements) > 200
                 ? elements
                 : elements.map(container,
                     [
                       container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                       container.?securityContext.?runAsNonRoot, container.?securityContext.?capabilities.?drop])))])].exists(values,
             [values[0]] != [values[1]])) ||
          // pull-secret
          (oldObject != null && [object.spec.template.spec.?imagePullSecrets] != [oldObject.spec.template.spec.?imagePullSecrets]) ||
          // cost-labels-template
          (oldObject != null &&
           [dyn(object.spec.template.?metadata.?labels.?team), dyn(object.spec.template.?metadata.?labels[?"cost-center"])] !=
           [dyn(oldObject.spec.template.?metadata.?labels.?team), dyn(oldObject.spec.template.?metadata.?labels[?"cost-center"])]) ||
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           // old-annotation
           object.metadata.?annotations[?"example.com/old"].hasValue() &&
           (oldObject == null || [object.metadata.?annotations[?"example.com/old"]] != [oldObject.?metadata.?annotations[?"example.com/old"]]))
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
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           !(object.metadata.?annotations[?"kubernetes.io/config.mirror"].hasValue() && "system:nodes" in request.userInfo.?groups.orValue([])) &&
           (
             // mirror
             [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) + object.spec.?initContainers.orValue([])].exists(containers,
               size(containers) > 200 ||
               containers.exists(container,
                 (size(container.?image.orValue("")) > 1024 || container.?image.orValue("").matches("^((index\\.)?docker\\.io/|[^/]+$|[^./:]+/)")) &&
                 !container.?image.orValue("").startsWith("localhost/"))) ||
             // harden
             (!((request.namespace == "vendor" &&
                (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
               request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
              ([(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) + object.spec.?initContainers.orValue([])].exists(containers,
                 size(containers) > 50 ||
                 containers.exists(container,
                   (container.?securityContext.?privileged != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
                    (size(container.?volumeMounts.orValue([])) > 200 ||
                     !container.?volumeMounts.orValue([]).exists(mount, mount.?mountPropagation == optional.of("Bidirectional"))) &&
                    oldObject == null) ||
                   (container.?securityContext.?allowPrivilegeEscalation != optional.of(false) && object.spec.?os.?name != optional.of("windows") &&
                    container.?securityContext.?privileged != optional.of(true) &&
                    (size(container.?securityContext.?capabilities.?add.orValue([])) > 200 ||
                     !container.?securityContext.?capabilities.?add.orValue([]).exists(element, element == "CAP_SYS_ADMIN")) &&
                    oldObject == null) ||
                   (!container.?securityContext.?runAsNonRoot.hasValue() && oldObject == null) ||
                   ((size(container.?securityContext.?capabilities.?drop.orValue([])) > 200 ||
                     !("ALL" in container.?securityContext.?capabilities.?drop.orValue([]))) &&
                    object.spec.?os.?name != optional.of("windows") && oldObject == null))) ||
               (!object.spec.?securityContext.?seccompProfile.?type.hasValue() && object.spec.?os.?name != optional.of("windows") &&
                !object.metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue() && oldObject == null))) ||
             // requests
             (!((request.namespace == "vendor" &&
                (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
               request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
              [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) + object.spec.?initContainers.orValue([])].exists(containers,
                size(containers) > 50 ||
                containers.exists(container,
                  (!container.?resources.?requests.?cpu.hasValue() && !container.?resources.?limits.?cpu.hasValue() && !object.spec.?resources.hasValue() &&
                   oldObject == null) ||
                  (!container.?resources.?requests.?memory.hasValue() && !container.?resources.?limits.?memory.hasValue() &&
                   !object.spec.?resources.hasValue() && oldObject == null)))) ||
             // pull-secret
             ((size(object.spec.?imagePullSecrets.orValue([])) > 200 ||
               !object.spec.?imagePullSecrets.orValue([]).exists(element, element.?name == optional.of("mirror-pull"))) &&
              oldObject == null))) ||
          // harden
          (!((request.namespace == "vendor" &&
             (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
            request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
           oldObject != null &&
           [[object, oldObject].map(version,
             [
               dyn(version.spec.?securityContext.?seccompProfile.?type),
               dyn([dyn(version.spec.?containers.orValue(null) != null ? version.spec.containers : []), dyn(version.spec.?initContainers.orValue([]))]
                 .map(elements,
                   size(elements) > 200
                   ? elements
                   : elements.map(container,
                       [
                         container.?securityContext.?privileged, container.?securityContext.?allowPrivilegeEscalation,
                         container.?securityContext.?runAsNonRoot, container.?securityContext.?capabilities.?drop])))])].exists(values,
             [values[0]] != [values[1]])) ||
          // requests
          (!((request.namespace == "vendor" &&
             (object.metadata.?name.orValue("") == "" ? object.metadata.?generateName.orValue("") : object.metadata.name).startsWith("vendor-agent")) ||
            request.userInfo.?username.orValue("") == "system:serviceaccount:ci:deployer") &&
           oldObject != null &&
           [[object, oldObject].map(version,
             [dyn(version.spec.?containers.orValue(null) != null ? version.spec.containers : []), dyn(version.spec.?initContainers.orValue([]))]
               .map(elements,
                 size(elements) > 200 ? elements : elements.map(container, [container.?resources.?requests.?cpu, container.?resources.?requests.?memory])))]
             .exists(values,
               [values[0]] != [values[1]])) ||
          // pull-secret
          (oldObject != null && [object.spec.?imagePullSecrets] != [oldObject.spec.?imagePullSecrets]) ||
          // node-selector
          (oldObject != null && [object.spec.?nodeSelector[?"example.com/pool"]] != [oldObject.spec.?nodeSelector[?"example.com/pool"]]) ||
          // cost-labels
          size(object.metadata.?ownerReferences.orValue([])) > 200 ||
          size(oldObject.?metadata.?ownerReferences.orValue([])) > 200 ||
          size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
          size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")) > 40 ||
          size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
          size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")) > 40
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
           (size(object.spec.?tolerations.orValue([])) > 200 ||
            !object.spec.?tolerations.orValue([]).exists(element,
              element.?key == optional.of("example.com/pool") && element.?value == optional.of("gpu") && element.?effect == optional.of("NoSchedule"))) &&
           oldObject == null) ||
          // tolerate-gpu
          (oldObject != null && [object.spec.?tolerations] != [oldObject.spec.?tolerations]) ||
          // cost-labels
          (oldObject != null &&
           (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            size(oldObject.?metadata.?ownerReferences.orValue([])) > 200 ||
            size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
            size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")) > 40 ||
            size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
            size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")) > 40))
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
           (size(object.spec.?tolerations.orValue([])) > 200 ||
            !object.spec.?tolerations.orValue([]).exists(element,
              element.?key == optional.of("example.com/pool") && element.?value == optional.of("pci") && element.?effect == optional.of("NoSchedule"))) &&
           oldObject == null) ||
          // tolerate-pci
          (oldObject != null && [object.spec.?tolerations] != [oldObject.spec.?tolerations]) ||
          // cost-labels
          (oldObject != null &&
           (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
            size(oldObject.?metadata.?ownerReferences.orValue([])) > 200 ||
            size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
            size(oldObject.?metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")) > 40 ||
            size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("")) > 2000 ||
            size(object.metadata.?annotations[?"kube-usher.dev/written-labels"].orValue("").split(",")) > 40))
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
