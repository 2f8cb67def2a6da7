apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: applications.argoproj.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - argoproj.io
        apiVersions:
          - "*"
        resources:
          - applications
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
        // application-destination
        [[object, oldObject].map(version,
          [
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?destination.orValue(null)) == map
            ? version.?spec.?destination.?server.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?destination.orValue(null)) == map
            ? version.?spec.?destination.?name.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?destination.orValue(null)) == map
            ? version.?spec.?destination.?namespace.orValue(dyn(null)) : null)])].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [
          dyn(object.metadata.?labels[?"destination.example.com/server"]), dyn(object.metadata.?labels[?"destination.example.com/name"]),
          dyn(object.metadata.?labels[?"destination.example.com/namespace"])] !=
        [
          dyn(oldObject.metadata.?labels[?"destination.example.com/server"]), dyn(oldObject.metadata.?labels[?"destination.example.com/name"]),
          dyn(oldObject.metadata.?labels[?"destination.example.com/namespace"])]
    - name: has-work
      expression: |-
        // application-destination
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
        ? object.?spec.?destination.?server.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(server_label,
          (server_label != "" && (server_label == "!" || object.metadata.?labels[?"destination.example.com/server"] != optional.of(server_label))) ||
          (server_label == "" && object.metadata.?labels[?"destination.example.com/server"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
        ? object.?spec.?destination.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(name_label,
          (name_label != "" && (name_label == "!" || object.metadata.?labels[?"destination.example.com/name"] != optional.of(name_label))) ||
          (name_label == "" && object.metadata.?labels[?"destination.example.com/name"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
        ? object.?spec.?destination.?namespace.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(namespace_label,
          (namespace_label != "" && (namespace_label == "!" || object.metadata.?labels[?"destination.example.com/namespace"] != optional.of(namespace_label))) ||
          (namespace_label == "" && object.metadata.?labels[?"destination.example.com/namespace"].hasValue()))
  variables:
    - name: server_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
        ? object.?spec.?destination.?server.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: application_destination_destination_example_com_server
      expression: |-
        variables.server_label != "" &&
        (variables.server_label == "!" || object.metadata.?labels[?"destination.example.com/server"] != optional.of(variables.server_label))
    - name: application_destination_destination_example_com_server_remove
      expression: variables.server_label == "" && object.metadata.?labels[?"destination.example.com/server"].hasValue()
    - name: name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
        ? object.?spec.?destination.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: application_destination_destination_example_com_name
      expression: |-
        variables.name_label != "" &&
        (variables.name_label == "!" || object.metadata.?labels[?"destination.example.com/name"] != optional.of(variables.name_label))
    - name: application_destination_destination_example_com_name_remove
      expression: variables.name_label == "" && object.metadata.?labels[?"destination.example.com/name"].hasValue()
    - name: namespace_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
        ? object.?spec.?destination.?namespace.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: application_destination_destination_example_com_namespace
      expression: |-
        variables.namespace_label != "" &&
        (variables.namespace_label == "!" || object.metadata.?labels[?"destination.example.com/namespace"] != optional.of(variables.namespace_label))
    - name: application_destination_destination_example_com_namespace_remove
      expression: variables.namespace_label == "" && object.metadata.?labels[?"destination.example.com/namespace"].hasValue()
    - name: needs_webhook
      expression: |-
        (variables.application_destination_destination_example_com_server && variables.server_label == "!") ||
        (variables.application_destination_destination_example_com_name && variables.name_label == "!") ||
        (variables.application_destination_destination_example_com_namespace && variables.namespace_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook &&
           (variables.application_destination_destination_example_com_server ||
            variables.application_destination_destination_example_com_name ||
            variables.application_destination_destination_example_com_namespace)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // application-destination
             (variables.application_destination_destination_example_com_server
              ? [JSONPatch{op: "add", path: "/metadata/labels/destination.example.com~1server", value: variables.server_label}] : []) +
             (variables.application_destination_destination_example_com_server_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/destination.example.com~1server"}] : []) +
             (variables.application_destination_destination_example_com_name
              ? [JSONPatch{op: "add", path: "/metadata/labels/destination.example.com~1name", value: variables.name_label}] : []) +
             (variables.application_destination_destination_example_com_name_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/destination.example.com~1name"}] : []) +
             (variables.application_destination_destination_example_com_namespace
              ? [JSONPatch{op: "add", path: "/metadata/labels/destination.example.com~1namespace", value: variables.namespace_label}] : []) +
             (variables.application_destination_destination_example_com_namespace_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/destination.example.com~1namespace"}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: applications.argoproj.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: applications.argoproj.io.kube-usher.dev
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
  - name: applications.argoproj.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - argoproj.io
        apiVersions:
          - "*"
        resources:
          - applications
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
          // application-destination
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?destination.orValue(null)) == map
              ? version.?spec.?destination.?server.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?destination.orValue(null)) == map
              ? version.?spec.?destination.?name.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?destination.orValue(null)) == map
              ? version.?spec.?destination.?namespace.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [
            dyn(object.metadata.?labels[?"destination.example.com/server"]), dyn(object.metadata.?labels[?"destination.example.com/name"]),
            dyn(object.metadata.?labels[?"destination.example.com/namespace"])] !=
          [
            dyn(oldObject.metadata.?labels[?"destination.example.com/server"]), dyn(oldObject.metadata.?labels[?"destination.example.com/name"]),
            dyn(oldObject.metadata.?labels[?"destination.example.com/namespace"])]
      - name: has-work
        expression: |-
          // application-destination
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
          ? object.?spec.?destination.?server.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(server_label,
            (server_label != "" && (server_label == "!" || object.metadata.?labels[?"destination.example.com/server"] != optional.of(server_label))) ||
            (server_label == "" && object.metadata.?labels[?"destination.example.com/server"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
          ? object.?spec.?destination.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(name_label,
            (name_label != "" && (name_label == "!" || object.metadata.?labels[?"destination.example.com/name"] != optional.of(name_label))) ||
            (name_label == "" && object.metadata.?labels[?"destination.example.com/name"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?destination.orValue(null)) == map
          ? object.?spec.?destination.?namespace.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(namespace_label,
            (namespace_label != "" && (namespace_label == "!" || object.metadata.?labels[?"destination.example.com/namespace"] != optional.of(namespace_label))) ||
            (namespace_label == "" && object.metadata.?labels[?"destination.example.com/namespace"].hasValue()))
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
