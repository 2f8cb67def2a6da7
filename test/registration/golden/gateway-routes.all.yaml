apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: httproutes.gateway.networking.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - gateway.networking.k8s.io
        apiVersions:
          - "*"
        resources:
          - httproutes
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
        // route-parents
        [[object, oldObject].map(version,
          [type(version.?spec.orValue(null)) == map && type(version.?spec.?parentRefs.orValue(null)) == list ? version.spec.parentRefs : []].map(elements,
            size(elements) > 1000 ? elements : elements.map(ref, type(ref) == map ? ref.?name.orValue(dyn(null)) : null)))].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [object.metadata.?labels.orValue(null) != null ? object.metadata.labels : {}].exists(labels,
          [oldObject.?metadata.?labels.orValue(null) != null ? oldObject.metadata.labels : {}].exists(oldLabels,
            [labels] != [oldLabels] &&
            (size(labels) > 1000 ||
             labels.exists(key, size(key) > 317) ||
             size(oldLabels) > 1000 ||
             oldLabels.exists(key, size(key) > 317) ||
             labels.exists(key, key.startsWith("gateway.example.com/") && labels[?key] != oldLabels[?key]) ||
             oldLabels.exists(key, key.startsWith("gateway.example.com/") && oldLabels[?key] != labels[?key]))))
    - name: has-work
      expression: |-
        // route-parents
        size(type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []) > 1000 ||
        size((type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []).map(ref,
          [type(ref) == map ? ref.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]).filter(label,
          label != "")) >
        100 ||
        [object.metadata.?labels.orValue(null) != null ? object.metadata.labels : {}].exists(labels,
          size(labels) > 1000 || labels.exists(key, size(key) > 317)) ||
        [object.metadata.?labels.orValue(null) != null ? object.metadata.labels : {}].exists(labels,
          [(type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []).map(ref,
            [type(ref) == map ? ref.?name.orValue(dyn(null)) : null].map(value,
              [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
                text == "" ||
                (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
                 !(type(value) == double && string(value).matches("e|^-0$")))
                ? text : "!")[0])[0]).filter(label,
            label != "")].exists(found,
            "!" in found ||
            size(found.filter(name, labels[?"gateway.example.com/" + name] != optional.of("true")).map(name, "gateway.example.com/" + name)) > 0 ||
            size(labels.filter(key, key.startsWith("gateway.example.com/") && !(key.substring(20) in found))) > 0))
  variables:
    - name: labels
      expression: "object.metadata.?labels.orValue(null) != null ? object.metadata.labels : {}"
    - name: found
      expression: |-
        (type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []).map(ref,
          [type(ref) == map ? ref.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]).filter(label,
          label != "")
    - name: missing
      expression: variables.found.filter(name, variables.labels[?"gateway.example.com/" + name] != optional.of("true")).map(name, "gateway.example.com/" + name)
    - name: stale
      expression: variables.labels.filter(key, key.startsWith("gateway.example.com/") && !(key.substring(20) in variables.found))
    - name: route_parents_gateway_example_com
      expression: '"!" in variables.found || size(variables.missing) > 0'
    - name: route_parents_gateway_example_com_remove
      expression: size(variables.stale) > 0
    - name: needs_webhook
      expression: |-
        size(type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []) > 1000 ||
        size((type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []).map(ref,
          [type(ref) == map ? ref.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]).filter(label,
          label != "")) >
        100 ||
        size(variables.labels) > 1000 ||
        variables.labels.exists(key, size(key) > 317) ||
        (variables.route_parents_gateway_example_com && "!" in variables.found)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook && variables.route_parents_gateway_example_com
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // route-parents
             (variables.route_parents_gateway_example_com
              ? variables.missing.map(key, JSONPatch{op: "add", path: "/metadata/labels/" + jsonpatch.escapeKey(key), value: "true"}) : []) +
             (variables.route_parents_gateway_example_com_remove
              ? variables.stale.map(key, JSONPatch{op: "remove", path: "/metadata/labels/" + jsonpatch.escapeKey(key)}) : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: httproutes.gateway.networking.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: httproutes.gateway.networking.k8s.io.kube-usher.dev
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
  - name: httproutes.gateway.networking.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - gateway.networking.k8s.io
        apiVersions:
          - "*"
        resources:
          - httproutes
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
          // route-parents
          [[object, oldObject].map(version,
            [type(version.?spec.orValue(null)) == map && type(version.?spec.?parentRefs.orValue(null)) == list ? version.spec.parentRefs : []].map(elements,
              size(elements) > 1000 ? elements : elements.map(ref, type(ref) == map ? ref.?name.orValue(dyn(null)) : null)))].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels.orValue(null) != null ? object.metadata.labels : {}].exists(labels,
            [oldObject.?metadata.?labels.orValue(null) != null ? oldObject.metadata.labels : {}].exists(oldLabels,
              [labels] != [oldLabels] &&
              (size(labels) > 1000 ||
               labels.exists(key, size(key) > 317) ||
               size(oldLabels) > 1000 ||
               oldLabels.exists(key, size(key) > 317) ||
               labels.exists(key, key.startsWith("gateway.example.com/") && labels[?key] != oldLabels[?key]) ||
               oldLabels.exists(key, key.startsWith("gateway.example.com/") && oldLabels[?key] != labels[?key]))))
      - name: has-work
        expression: |-
          // route-parents
          size(type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []) > 1000 ||
          size((type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []).map(ref,
            [type(ref) == map ? ref.?name.orValue(dyn(null)) : null].map(value,
              [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
                text == "" ||
                (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
                 !(type(value) == double && string(value).matches("e|^-0$")))
                ? text : "!")[0])[0]).filter(label,
            label != "")) >
          100 ||
          [object.metadata.?labels.orValue(null) != null ? object.metadata.labels : {}].exists(labels,
            size(labels) > 1000 || labels.exists(key, size(key) > 317)) ||
          [object.metadata.?labels.orValue(null) != null ? object.metadata.labels : {}].exists(labels,
            [(type(object.?spec.orValue(null)) == map && type(object.?spec.?parentRefs.orValue(null)) == list ? object.spec.parentRefs : []).map(ref,
              [type(ref) == map ? ref.?name.orValue(dyn(null)) : null].map(value,
                [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
                  text == "" ||
                  (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
                   !(type(value) == double && string(value).matches("e|^-0$")))
                  ? text : "!")[0])[0]).filter(label,
              label != "")].exists(found,
              "!" in found ||
              size(found.filter(name, labels[?"gateway.example.com/" + name] != optional.of("true")).map(name, "gateway.example.com/" + name)) > 0 ||
              size(labels.filter(key, key.startsWith("gateway.example.com/") && !(key.substring(20) in found))) > 0))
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
