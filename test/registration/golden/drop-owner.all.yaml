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
        // binding-cluster
        [object.metadata.?ownerReferences] != [oldObject.metadata.?ownerReferences] ||
        [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])])
    - name: has-work
      expression: |-
        (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
         // binding-cluster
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
        // binding-cluster
        [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null].exists(stored,
          type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?clusterName.orValue(null)) == string && type(object.?spec.orValue(null)) == map &&
          type(object.?spec.?clusterName.orValue(null)) == string &&
          [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] == [stored] &&
          !(type(object.?spec.orValue(null)) != map || object.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
          (size(object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []) > 1000 ||
           (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(owner,
             size(owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "") > 400 ||
             (owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
              [owner.?name.orValue(dyn(null))] == [stored]))))
  variables:
    - name: owner
      expression: |-
        (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).map(owner,
          owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
          (owner.?name.orValue(null) != null ? owner.name : "") != "",
          owner.name)[?0].orValue("")
    - name: may_edit
      expression: "!oldObject.?metadata.?deletionTimestamp.hasValue()"
    - name: binding_cluster_clusterName
      expression: |-
        variables.may_edit && (type(object.?spec.orValue(null)) != map || object.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
        variables.owner != "" && (type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")])
    - name: stored
      expression: "type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null"
    - name: binding_cluster_ownerReferences_remove
      expression: |-
        type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?clusterName.orValue(null)) == string &&
        type((variables.binding_cluster_clusterName
         ? optional.of(dyn(variables.owner)) : type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName : optional.none()).orValue(null)) ==
        string &&
        [(variables.binding_cluster_clusterName
         ? optional.of(dyn(variables.owner)) : type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName : optional.none()).orValue(dyn(null))] ==
        [variables.stored] &&
        !((variables.binding_cluster_clusterName
          ? optional.of(dyn(variables.owner)) : type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName : optional.none()).orValue(null) in
         [dyn(null), dyn("")]) &&
        (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(owner,
          owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
          [owner.?name.orValue(dyn(null))] == [variables.stored])
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []) > 1000 ||
        (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(owner,
          size(owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "") > 400) ||
        (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(index, owner,
          size(owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "") > 400) ||
        (variables.binding_cluster_clusterName && object.?spec.orValue(null) != null && type(object.?spec.orValue(null)) != map)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.?spec.orValue(null) == null && !variables.needs_webhook && variables.binding_cluster_clusterName
           ? [JSONPatch{op: "add", path: "/spec", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // binding-cluster
             (variables.binding_cluster_clusterName ? [JSONPatch{op: "add", path: "/spec/clusterName", value: variables.owner}] : []) +
             (variables.binding_cluster_ownerReferences_remove
              ? (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).transformList(index, owner,
                  owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
                  [owner.?name.orValue(dyn(null))] == [variables.stored],
                  index).transformList(nth, index,
                  string(index - nth)).map(key,
                  JSONPatch{op: "remove", path: "/metadata/ownerReferences/" + jsonpatch.escapeKey(key)})
              : [])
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
    - name: binding_cluster_immutable_spec_clusterName
      expression: |-
        // binding-cluster-immutable: spec.clusterName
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
      expression: "[variables.binding_cluster_immutable_spec_clusterName]"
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
          // binding-cluster
          [object.metadata.?ownerReferences] != [oldObject.metadata.?ownerReferences] ||
          [[object, oldObject].map(version, type(version.?spec.orValue(null)) == map ? version.?spec.?clusterName.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])])
      - name: has-work
        expression: |-
          (!oldObject.?metadata.?deletionTimestamp.hasValue() &&
           // binding-cluster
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
          // binding-cluster
          [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null].exists(stored,
            type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?clusterName.orValue(null)) == string && type(object.?spec.orValue(null)) == map &&
            type(object.?spec.?clusterName.orValue(null)) == string &&
            [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] == [stored] &&
            !(type(object.?spec.orValue(null)) != map || object.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
            (size(object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []) > 1000 ||
             (object.metadata.?ownerReferences.orValue(null) != null ? object.metadata.ownerReferences : []).exists(owner,
               size(owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "") > 400 ||
               (owner.?kind == optional.of("Cluster") && (owner.?apiVersion.orValue(null) != null ? owner.apiVersion : "").startsWith("cluster.x-k8s.io/") &&
                [owner.?name.orValue(dyn(null))] == [stored]))))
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
