apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: applications.applicationconnector.kyma-project.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - applicationconnector.kyma-project.io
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
        // application-id-label
        [[object, oldObject].map(version,
          type(version.?spec.orValue(null)) == map && type(version.?spec.?compassMetadata.orValue(null)) == map
          ? version.?spec.?compassMetadata.?applicationId.orValue(dyn(null)) : null)].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [object.metadata.?labels[?"kube-usher.dev/application-id"]] != [oldObject.metadata.?labels[?"kube-usher.dev/application-id"]]
    - name: has-work
      expression: |-
        // application-name
        (oldObject == null &&
         ([object.metadata.?name.orValue(null) != null ? object.metadata.name : ""].exists(name,
            name != "" && !(size(name) <= 53 && name.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))) ||
          [object.metadata.?generateName.orValue(null) != null ? object.metadata.generateName : ""].exists(prefix,
            prefix != "" && !(size(prefix) <= 48 && !prefix.endsWith(".") && (prefix + "x").matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))))) ||
        // application-id-label
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?compassMetadata.orValue(null)) == map
        ? object.?spec.?compassMetadata.?applicationId.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"kube-usher.dev/application-id"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"kube-usher.dev/application-id"].hasValue()))
  variables:
    - name: application_id_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?compassMetadata.orValue(null)) == map
        ? object.?spec.?compassMetadata.?applicationId.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: application_id_label_kube_usher_dev_application_id
      expression: |-
        variables.application_id_label != "" &&
        (variables.application_id_label == "!" || object.metadata.?labels[?"kube-usher.dev/application-id"] != optional.of(variables.application_id_label))
    - name: application_id_label_kube_usher_dev_application_id_remove
      expression: variables.application_id_label == "" && object.metadata.?labels[?"kube-usher.dev/application-id"].hasValue()
    - name: needs_webhook
      expression: |-
        // application-name
        (oldObject == null &&
         ([object.metadata.?name.orValue(null) != null ? object.metadata.name : ""].exists(name,
            name != "" && !(size(name) <= 53 && name.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))) ||
          [object.metadata.?generateName.orValue(null) != null ? object.metadata.generateName : ""].exists(prefix,
            prefix != "" && !(size(prefix) <= 48 && !prefix.endsWith(".") && (prefix + "x").matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))))) ||
        (variables.application_id_label_kube_usher_dev_application_id && variables.application_id_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook && variables.application_id_label_kube_usher_dev_application_id
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // application-id-label
             (variables.application_id_label_kube_usher_dev_application_id
              ? [JSONPatch{op: "add", path: "/metadata/labels/kube-usher.dev~1application-id", value: variables.application_id_label}] : []) +
             (variables.application_id_label_kube_usher_dev_application_id_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/kube-usher.dev~1application-id"}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: applications.applicationconnector.kyma-project.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: applications.applicationconnector.kyma-project.io.kube-usher.dev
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
  - name: applications.applicationconnector.kyma-project.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - applicationconnector.kyma-project.io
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
          // application-id-label
          [[object, oldObject].map(version,
            type(version.?spec.orValue(null)) == map && type(version.?spec.?compassMetadata.orValue(null)) == map
            ? version.?spec.?compassMetadata.?applicationId.orValue(dyn(null)) : null)].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [object.metadata.?labels[?"kube-usher.dev/application-id"]] != [oldObject.metadata.?labels[?"kube-usher.dev/application-id"]]
      - name: has-work
        expression: |-
          // application-name
          (oldObject == null &&
           ([object.metadata.?name.orValue(null) != null ? object.metadata.name : ""].exists(name,
              name != "" && !(size(name) <= 53 && name.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))) ||
            [object.metadata.?generateName.orValue(null) != null ? object.metadata.generateName : ""].exists(prefix,
              prefix != "" && !(size(prefix) <= 48 && !prefix.endsWith(".") && (prefix + "x").matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))))) ||
          // application-id-label
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?compassMetadata.orValue(null)) == map
          ? object.?spec.?compassMetadata.?applicationId.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"kube-usher.dev/application-id"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"kube-usher.dev/application-id"].hasValue()))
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
