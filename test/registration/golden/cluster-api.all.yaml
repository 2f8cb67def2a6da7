apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - addons.cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterresourcesetbindings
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
        // binding-cluster-name
        [object.metadata.?ownerReferences] != [oldObject.metadata.?ownerReferences] ||
        [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        // cluster-name-label
        [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
    - name: has-work
      expression: |-
        (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
         // binding-cluster-name
         (type(object.?spec.orValue(null)) != map || object.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
         (size(object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []) > 1000 ||
          (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(owner,
            size(owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "") > 400) ||
          (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).map(owner,
            owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
            (owner.?name.orValue(null) != null ? owner.name : "") != "",
            owner.name)[?0].orValue("") !=
          "") &&
         (type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")])) ||
        // cluster-name-label
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
  variables:
    - name: owner
      expression: |-
        (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).map(owner,
          owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
          (owner.?name.orValue(null) != null ? owner.name : "") != "",
          owner.name)[?0].orValue("")
    - name: may_edit
      expression: "!oldObject.?metadata.?deletionTimestamp.hasValue()"
    - name: binding_cluster_name_clusterName
      expression: |-
        variables.may_edit && (type(object.?spec.orValue(null)) != map || object.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
        variables.owner != "" && (type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")])
    - name: cluster_name_label
      expression: |-
        [(variables.binding_cluster_name_clusterName
         ? optional.of(dyn(variables.owner)) : type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName : optional.none()).orValue(dyn(null))]
          .map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]
    - name: cluster_name_label_cluster_x_k8s_io_cluster_name
      expression: |-
        variables.cluster_name_label != "" &&
        (variables.cluster_name_label == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(variables.cluster_name_label))
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []) > 1000 ||
        (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(owner,
          size(owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "") > 400) ||
        (variables.binding_cluster_name_clusterName && object.?spec.orValue(null) != null && type(object.?spec.orValue(null)) != map) ||
        (variables.cluster_name_label_cluster_x_k8s_io_cluster_name && variables.cluster_name_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.?spec.orValue(null) == null && !variables.needs_webhook && variables.binding_cluster_name_clusterName
           ? [JSONPatch{op: "add", path: "/spec", value: {}}] : []) +
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook && variables.cluster_name_label_cluster_x_k8s_io_cluster_name
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // binding-cluster-name
             (variables.binding_cluster_name_clusterName ? [JSONPatch{op: "add", path: "/spec/clusterName", value: variables.owner}] : []) +
             // cluster-name-label
             (variables.cluster_name_label_cluster_x_k8s_io_cluster_name
              ? [JSONPatch{op: "add", path: "/metadata/labels/cluster.x-k8s.io~1cluster-name", value: variables.cluster_name_label}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: machinedeployments.cluster.x-k8s.io.machinehealthchecks.cluster.x-k8s.io.machinepools.cluster.x-k8s.io.machines.cluster.x-k8s.io.machinesets.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinedeployments
        operations:
          - CREATE
          - UPDATE
        scope: "*"
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinehealthchecks
        operations:
          - CREATE
          - UPDATE
        scope: "*"
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinepools
        operations:
          - CREATE
          - UPDATE
        scope: "*"
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machines
        operations:
          - CREATE
          - UPDATE
        scope: "*"
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinesets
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
        // cluster-name-label
        [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
    - name: has-work
      expression: |-
        // cluster-name-label
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
  variables:
    - name: cluster_name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_name_label_cluster_x_k8s_io_cluster_name
      expression: |-
        variables.cluster_name_label != "" &&
        (variables.cluster_name_label == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(variables.cluster_name_label))
    - name: needs_webhook
      expression: variables.cluster_name_label_cluster_x_k8s_io_cluster_name && variables.cluster_name_label == "!"
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook && variables.cluster_name_label_cluster_x_k8s_io_cluster_name
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // cluster-name-label
             (variables.cluster_name_label_cluster_x_k8s_io_cluster_name
              ? [JSONPatch{op: "add", path: "/metadata/labels/cluster.x-k8s.io~1cluster-name", value: variables.cluster_name_label}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: machinedeployments.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinedeployments.cluster.x-k8s.io.machinehealthchecks.cluster.x-k8s.io.machinepools.cluster.x-k8s.io.machines.cluster.x-k8s.io.machinesets.cluster.x-k8s.io.kube-usher.dev
  matchResources:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinedeployments
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: machinehealthchecks.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinedeployments.cluster.x-k8s.io.machinehealthchecks.cluster.x-k8s.io.machinepools.cluster.x-k8s.io.machines.cluster.x-k8s.io.machinesets.cluster.x-k8s.io.kube-usher.dev
  matchResources:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinehealthchecks
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: machinepools.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinedeployments.cluster.x-k8s.io.machinehealthchecks.cluster.x-k8s.io.machinepools.cluster.x-k8s.io.machines.cluster.x-k8s.io.machinesets.cluster.x-k8s.io.kube-usher.dev
  matchResources:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinepools
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: machines.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinedeployments.cluster.x-k8s.io.machinehealthchecks.cluster.x-k8s.io.machinepools.cluster.x-k8s.io.machines.cluster.x-k8s.io.machinesets.cluster.x-k8s.io.kube-usher.dev
  matchResources:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machines
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: machinesets.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinedeployments.cluster.x-k8s.io.machinehealthchecks.cluster.x-k8s.io.machinepools.cluster.x-k8s.io.machines.cluster.x-k8s.io.machinesets.cluster.x-k8s.io.kube-usher.dev
  matchResources:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinesets
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - addons.cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterresourcesetbindings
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
    - name: cluster_name_immutable_spec_clusterName
      expression: |-
        // cluster-name-immutable: spec.clusterName
        type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]
        ? {}
        : [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
          [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]
          ? {"Invalid": "spec.clusterName" +
            ": Invalid value: " +
            [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
              type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
            ": field is immutable"}
          : [[
              dyn(type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null),
              dyn(type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null)].map(value,
              "%s".format([[value]]))].map(texts,
              [texts[0]] != [texts[1]] && texts.exists(text, size(text) > 500000 || text.matches("\\d{16}\\."))
              ? (texts.exists(text, size(text) > 20000)
                 ? {"Forbidden":
                     "spec.clusterName: over 20000 characters, with a whole number that is written as a decimal, which is more than the policy can compare"}
                 : [texts.map(text, text.findAll("\\d{16,19}(\\.0{6})?").map(number, quantity(number.contains(".") ? string(double(number)) : number)))]
                     .exists(numbers,
                       [numbers[0]] != [numbers[1]])
                   ? {"Invalid": "spec.clusterName" +
                     ": Invalid value: " +
                     [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
                       type(value) == double
                       ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                     ": field is immutable"}
                   : {})
              : {})[0]
    - name: denials
      expression: "[variables.cluster_name_immutable_spec_clusterName]"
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
  name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machinedeployments.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinedeployments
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
    - name: cluster_name_immutable_spec_clusterName
      expression: |-
        // cluster-name-immutable: spec.clusterName
        type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]
        ? {}
        : [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
          [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]
          ? {"Invalid": "spec.clusterName" +
            ": Invalid value: " +
            [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
              type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
            ": field is immutable"}
          : [[
              dyn(type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null),
              dyn(type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null)].map(value,
              "%s".format([[value]]))].map(texts,
              [texts[0]] != [texts[1]] && texts.exists(text, size(text) > 500000 || text.matches("\\d{16}\\."))
              ? (texts.exists(text, size(text) > 20000)
                 ? {"Forbidden":
                     "spec.clusterName: over 20000 characters, with a whole number that is written as a decimal, which is more than the policy can compare"}
                 : [texts.map(text, text.findAll("\\d{16,19}(\\.0{6})?").map(number, quantity(number.contains(".") ? string(double(number)) : number)))]
                     .exists(numbers,
                       [numbers[0]] != [numbers[1]])
                   ? {"Invalid": "spec.clusterName" +
                     ": Invalid value: " +
                     [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
                       type(value) == double
                       ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                     ": field is immutable"}
                   : {})
              : {})[0]
    - name: denials
      expression: "[variables.cluster_name_immutable_spec_clusterName]"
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
  name: machinedeployments.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinedeployments.cluster.x-k8s.io.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machinehealthchecks.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinehealthchecks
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
    - name: cluster_name_immutable_spec_clusterName
      expression: |-
        // cluster-name-immutable: spec.clusterName
        type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]
        ? {}
        : [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
          [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]
          ? {"Invalid": "spec.clusterName" +
            ": Invalid value: " +
            [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
              type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
            ": field is immutable"}
          : [[
              dyn(type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null),
              dyn(type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null)].map(value,
              "%s".format([[value]]))].map(texts,
              [texts[0]] != [texts[1]] && texts.exists(text, size(text) > 500000 || text.matches("\\d{16}\\."))
              ? (texts.exists(text, size(text) > 20000)
                 ? {"Forbidden":
                     "spec.clusterName: over 20000 characters, with a whole number that is written as a decimal, which is more than the policy can compare"}
                 : [texts.map(text, text.findAll("\\d{16,19}(\\.0{6})?").map(number, quantity(number.contains(".") ? string(double(number)) : number)))]
                     .exists(numbers,
                       [numbers[0]] != [numbers[1]])
                   ? {"Invalid": "spec.clusterName" +
                     ": Invalid value: " +
                     [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
                       type(value) == double
                       ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                     ": field is immutable"}
                   : {})
              : {})[0]
    - name: denials
      expression: "[variables.cluster_name_immutable_spec_clusterName]"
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
  name: machinehealthchecks.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinehealthchecks.cluster.x-k8s.io.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machinepools.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinepools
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
    - name: cluster_name_immutable_spec_clusterName
      expression: |-
        // cluster-name-immutable: spec.clusterName
        type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]
        ? {}
        : [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
          [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]
          ? {"Invalid": "spec.clusterName" +
            ": Invalid value: " +
            [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
              type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
            ": field is immutable"}
          : [[
              dyn(type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null),
              dyn(type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null)].map(value,
              "%s".format([[value]]))].map(texts,
              [texts[0]] != [texts[1]] && texts.exists(text, size(text) > 500000 || text.matches("\\d{16}\\."))
              ? (texts.exists(text, size(text) > 20000)
                 ? {"Forbidden":
                     "spec.clusterName: over 20000 characters, with a whole number that is written as a decimal, which is more than the policy can compare"}
                 : [texts.map(text, text.findAll("\\d{16,19}(\\.0{6})?").map(number, quantity(number.contains(".") ? string(double(number)) : number)))]
                     .exists(numbers,
                       [numbers[0]] != [numbers[1]])
                   ? {"Invalid": "spec.clusterName" +
                     ": Invalid value: " +
                     [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
                       type(value) == double
                       ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                     ": field is immutable"}
                   : {})
              : {})[0]
    - name: denials
      expression: "[variables.cluster_name_immutable_spec_clusterName]"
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
  name: machinepools.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinepools.cluster.x-k8s.io.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machines.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machines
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
    - name: cluster_name_immutable_spec_clusterName
      expression: |-
        // cluster-name-immutable: spec.clusterName
        type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]
        ? {}
        : [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
          [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]
          ? {"Invalid": "spec.clusterName" +
            ": Invalid value: " +
            [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
              type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
            ": field is immutable"}
          : [[
              dyn(type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null),
              dyn(type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null)].map(value,
              "%s".format([[value]]))].map(texts,
              [texts[0]] != [texts[1]] && texts.exists(text, size(text) > 500000 || text.matches("\\d{16}\\."))
              ? (texts.exists(text, size(text) > 20000)
                 ? {"Forbidden":
                     "spec.clusterName: over 20000 characters, with a whole number that is written as a decimal, which is more than the policy can compare"}
                 : [texts.map(text, text.findAll("\\d{16,19}(\\.0{6})?").map(number, quantity(number.contains(".") ? string(double(number)) : number)))]
                     .exists(numbers,
                       [numbers[0]] != [numbers[1]])
                   ? {"Invalid": "spec.clusterName" +
                     ": Invalid value: " +
                     [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
                       type(value) == double
                       ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                     ": field is immutable"}
                   : {})
              : {})[0]
    - name: denials
      expression: "[variables.cluster_name_immutable_spec_clusterName]"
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
  name: machines.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machines.cluster.x-k8s.io.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machinesets.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinesets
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
    - name: cluster_name_immutable_spec_clusterName
      expression: |-
        // cluster-name-immutable: spec.clusterName
        type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]
        ? {}
        : [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
          [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]
          ? {"Invalid": "spec.clusterName" +
            ": Invalid value: " +
            [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
              type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
            ": field is immutable"}
          : [[
              dyn(type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null),
              dyn(type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null)].map(value,
              "%s".format([[value]]))].map(texts,
              [texts[0]] != [texts[1]] && texts.exists(text, size(text) > 500000 || text.matches("\\d{16}\\."))
              ? (texts.exists(text, size(text) > 20000)
                 ? {"Forbidden":
                     "spec.clusterName: over 20000 characters, with a whole number that is written as a decimal, which is more than the policy can compare"}
                 : [texts.map(text, text.findAll("\\d{16,19}(\\.0{6})?").map(number, quantity(number.contains(".") ? string(double(number)) : number)))]
                     .exists(numbers,
                       [numbers[0]] != [numbers[1]])
                   ? {"Invalid": "spec.clusterName" +
                     ": Invalid value: " +
                     [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
                       type(value) == double
                       ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                     ": field is immutable"}
                   : {})
              : {})[0]
    - name: denials
      expression: "[variables.cluster_name_immutable_spec_clusterName]"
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
  name: machinesets.cluster.x-k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: machinesets.cluster.x-k8s.io.kube-usher.dev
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
  - name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - addons.cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterresourcesetbindings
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
          // binding-cluster-name
          [object.metadata.?ownerReferences] != [oldObject.metadata.?ownerReferences] ||
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          // cluster-name-label
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           // binding-cluster-name
           (type(object.?spec.orValue(null)) != map || object.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
           (size(object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []) > 1000 ||
            (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(owner,
              size(owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "") > 400) ||
            (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).map(owner,
              owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
              (owner.?name.orValue(null) != null ? owner.name : "") != "",
              owner.name)[?0].orValue("") !=
            "") &&
           (type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")])) ||
          // cluster-name-label
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinedeployments.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinedeployments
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
          // cluster-name-label
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
      - name: has-work
        expression: |-
          // cluster-name-label
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinehealthchecks.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinehealthchecks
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
          // cluster-name-label
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
      - name: has-work
        expression: |-
          // cluster-name-label
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinepools.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinepools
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
          // cluster-name-label
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
      - name: has-work
        expression: |-
          // cluster-name-label
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machines.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machines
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
          // cluster-name-label
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
      - name: has-work
        expression: |-
          // cluster-name-label
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinesets.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinesets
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
          // cluster-name-label
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]] != [oldObject.metadata.?labels[?"cluster.x-k8s.io/cluster-name"]]
      - name: has-work
        expression: |-
          // cluster-name-label
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            element != "" && (element == "!" || object.metadata.?labels[?"cluster.x-k8s.io/cluster-name"] != optional.of(element)))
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
