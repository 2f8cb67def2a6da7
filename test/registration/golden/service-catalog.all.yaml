apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: clusterserviceclasses.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterserviceclasses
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
        // cluster-service-class-labels
        [[object, oldObject].map(version,
          [
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null)])].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"])] !=
        [
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"])]
    - name: has-work
      expression: |-
        // cluster-service-class-labels
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"].hasValue()))
  variables:
    - name: spec_externalID_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_service_class_labels_service_catalog_k8s_io_spec_externalID
      expression: |-
        variables.spec_externalID_label != "" &&
        (variables.spec_externalID_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(variables.spec_externalID_label))
    - name: cluster_service_class_labels_service_catalog_k8s_io_spec_externalID_remove
      expression: variables.spec_externalID_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue()
    - name: spec_externalName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_service_class_labels_service_catalog_k8s_io_spec_externalName
      expression: |-
        variables.spec_externalName_label != "" &&
        (variables.spec_externalName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(variables.spec_externalName_label))
    - name: cluster_service_class_labels_service_catalog_k8s_io_spec_externalName_remove
      expression: variables.spec_externalName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue()
    - name: spec_clusterServiceBrokerName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_service_class_labels_service_catalog_k8s_io_spec_clusterServiceBrokerNam
      expression: |-
        variables.spec_clusterServiceBrokerName_label != "" &&
        (variables.spec_clusterServiceBrokerName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"] != optional.of(variables.spec_clusterServiceBrokerName_label))
    - name: cluster_service_class_labels_service_catalog_k8s_io_spec_clusterServiceBrokerNam_2
      expression: variables.spec_clusterServiceBrokerName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"].hasValue()
    - name: needs_webhook
      expression: |-
        (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalID && variables.spec_externalID_label == "!") ||
        (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalName && variables.spec_externalName_label == "!") ||
        (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_clusterServiceBrokerNam && variables.spec_clusterServiceBrokerName_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook &&
           (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalID ||
            variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalName ||
            variables.cluster_service_class_labels_service_catalog_k8s_io_spec_clusterServiceBrokerNam)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // cluster-service-class-labels
             (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalID
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID", value: variables.spec_externalID_label}] : []) +
             (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalID_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID"}] : []) +
             (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalName
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName", value: variables.spec_externalName_label}] : []) +
             (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_externalName_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName"}] : []) +
             (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_clusterServiceBrokerNam
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceBrokerName",
                  value: variables.spec_clusterServiceBrokerName_label}]
              : []) +
             (variables.cluster_service_class_labels_service_catalog_k8s_io_spec_clusterServiceBrokerNam_2
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceBrokerName"}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: clusterserviceclasses.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: clusterserviceclasses.servicecatalog.k8s.io.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: clusterserviceplans.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterserviceplans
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
        // cluster-service-plan-labels
        [[object, oldObject].map(version,
          [
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?clusterServiceClassRef.orValue(null)) == map
            ? version.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null)])].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"])] !=
        [
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"])]
    - name: has-work
      expression: |-
        // cluster-service-plan-labels
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServiceClassRef.orValue(null)) == map
        ? object.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].hasValue()))
  variables:
    - name: spec_externalID_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_externalID
      expression: |-
        variables.spec_externalID_label != "" &&
        (variables.spec_externalID_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(variables.spec_externalID_label))
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_externalID_remove
      expression: variables.spec_externalID_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue()
    - name: spec_externalName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_externalName
      expression: |-
        variables.spec_externalName_label != "" &&
        (variables.spec_externalName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(variables.spec_externalName_label))
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_externalName_remove
      expression: variables.spec_externalName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue()
    - name: spec_clusterServiceBrokerName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceBrokerName
      expression: |-
        variables.spec_clusterServiceBrokerName_label != "" &&
        (variables.spec_clusterServiceBrokerName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"] != optional.of(variables.spec_clusterServiceBrokerName_label))
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceBrokerName_2
      expression: variables.spec_clusterServiceBrokerName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"].hasValue()
    - name: spec_clusterServiceClassRef_name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServiceClassRef.orValue(null)) == map
        ? object.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_n
      expression: |-
        variables.spec_clusterServiceClassRef_name_label != "" &&
        (variables.spec_clusterServiceClassRef_name_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"] != optional.of(variables.spec_clusterServiceClassRef_name_label))
    - name: cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_n_2
      expression: |-
        variables.spec_clusterServiceClassRef_name_label == "" &&
        object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].hasValue()
    - name: needs_webhook
      expression: |-
        (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalID && variables.spec_externalID_label == "!") ||
        (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalName && variables.spec_externalName_label == "!") ||
        (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceBrokerName && variables.spec_clusterServiceBrokerName_label == "!") ||
        (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_n &&
         variables.spec_clusterServiceClassRef_name_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook &&
           (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalID ||
            variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalName ||
            variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceBrokerName ||
            variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_n)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // cluster-service-plan-labels
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalID
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID", value: variables.spec_externalID_label}] : []) +
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalID_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID"}] : []) +
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalName
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName", value: variables.spec_externalName_label}] : []) +
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_externalName_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName"}] : []) +
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceBrokerName
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceBrokerName",
                  value: variables.spec_clusterServiceBrokerName_label}]
              : []) +
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceBrokerName_2
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceBrokerName"}] : []) +
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_n
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceClassRef.name",
                  value: variables.spec_clusterServiceClassRef_name_label}]
              : []) +
             (variables.cluster_service_plan_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_n_2
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceClassRef.name"}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: clusterserviceplans.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: clusterserviceplans.servicecatalog.k8s.io.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: serviceclasses.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceclasses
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
        // service-class-labels
        [[object, oldObject].map(version,
          [
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?serviceBrokerName.orValue(dyn(null)) : null)])].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"])] !=
        [
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"])]
    - name: has-work
      expression: |-
        // service-class-labels
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?serviceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"].hasValue()))
  variables:
    - name: spec_externalID_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_class_labels_service_catalog_k8s_io_spec_externalID
      expression: |-
        variables.spec_externalID_label != "" &&
        (variables.spec_externalID_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(variables.spec_externalID_label))
    - name: service_class_labels_service_catalog_k8s_io_spec_externalID_remove
      expression: variables.spec_externalID_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue()
    - name: spec_externalName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_class_labels_service_catalog_k8s_io_spec_externalName
      expression: |-
        variables.spec_externalName_label != "" &&
        (variables.spec_externalName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(variables.spec_externalName_label))
    - name: service_class_labels_service_catalog_k8s_io_spec_externalName_remove
      expression: variables.spec_externalName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue()
    - name: spec_serviceBrokerName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?serviceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_class_labels_service_catalog_k8s_io_spec_serviceBrokerName
      expression: |-
        variables.spec_serviceBrokerName_label != "" &&
        (variables.spec_serviceBrokerName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"] != optional.of(variables.spec_serviceBrokerName_label))
    - name: service_class_labels_service_catalog_k8s_io_spec_serviceBrokerName_remove
      expression: variables.spec_serviceBrokerName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"].hasValue()
    - name: needs_webhook
      expression: |-
        (variables.service_class_labels_service_catalog_k8s_io_spec_externalID && variables.spec_externalID_label == "!") ||
        (variables.service_class_labels_service_catalog_k8s_io_spec_externalName && variables.spec_externalName_label == "!") ||
        (variables.service_class_labels_service_catalog_k8s_io_spec_serviceBrokerName && variables.spec_serviceBrokerName_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook &&
           (variables.service_class_labels_service_catalog_k8s_io_spec_externalID ||
            variables.service_class_labels_service_catalog_k8s_io_spec_externalName ||
            variables.service_class_labels_service_catalog_k8s_io_spec_serviceBrokerName)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // service-class-labels
             (variables.service_class_labels_service_catalog_k8s_io_spec_externalID
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID", value: variables.spec_externalID_label}] : []) +
             (variables.service_class_labels_service_catalog_k8s_io_spec_externalID_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID"}] : []) +
             (variables.service_class_labels_service_catalog_k8s_io_spec_externalName
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName", value: variables.spec_externalName_label}] : []) +
             (variables.service_class_labels_service_catalog_k8s_io_spec_externalName_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName"}] : []) +
             (variables.service_class_labels_service_catalog_k8s_io_spec_serviceBrokerName
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceBrokerName", value: variables.spec_serviceBrokerName_label}]
              : []) +
             (variables.service_class_labels_service_catalog_k8s_io_spec_serviceBrokerName_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceBrokerName"}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: serviceclasses.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: serviceclasses.servicecatalog.k8s.io.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: serviceinstances.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceinstances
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
        // service-instance-labels
        [[object, oldObject].map(version,
          [
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?serviceClassRef.orValue(null)) == map
            ? version.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?servicePlanRef.orValue(null)) == map
            ? version.?spec.?servicePlanRef.?name.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?clusterServiceClassRef.orValue(null)) == map
            ? version.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?clusterServicePlanRef.orValue(null)) == map
            ? version.?spec.?clusterServicePlanRef.?name.orValue(dyn(null)) : null)])].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"])] !=
        [
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"])]
    - name: has-work
      expression: |-
        // service-instance-labels
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?serviceClassRef.orValue(null)) == map
        ? object.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?servicePlanRef.orValue(null)) == map
        ? object.?spec.?servicePlanRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServiceClassRef.orValue(null)) == map
        ? object.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServicePlanRef.orValue(null)) == map
        ? object.?spec.?clusterServicePlanRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"].hasValue()))
  variables:
    - name: spec_serviceClassRef_name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?serviceClassRef.orValue(null)) == map
        ? object.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_instance_labels_service_catalog_k8s_io_spec_serviceClassRef_name
      expression: |-
        variables.spec_serviceClassRef_name_label != "" &&
        (variables.spec_serviceClassRef_name_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"] != optional.of(variables.spec_serviceClassRef_name_label))
    - name: service_instance_labels_service_catalog_k8s_io_spec_serviceClassRef_name_remove
      expression: variables.spec_serviceClassRef_name_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].hasValue()
    - name: spec_servicePlanRef_name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?servicePlanRef.orValue(null)) == map
        ? object.?spec.?servicePlanRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_instance_labels_service_catalog_k8s_io_spec_servicePlanRef_name
      expression: |-
        variables.spec_servicePlanRef_name_label != "" &&
        (variables.spec_servicePlanRef_name_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"] != optional.of(variables.spec_servicePlanRef_name_label))
    - name: service_instance_labels_service_catalog_k8s_io_spec_servicePlanRef_name_remove
      expression: variables.spec_servicePlanRef_name_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"].hasValue()
    - name: spec_clusterServiceClassRef_name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServiceClassRef.orValue(null)) == map
        ? object.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_instance_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_name
      expression: |-
        variables.spec_clusterServiceClassRef_name_label != "" &&
        (variables.spec_clusterServiceClassRef_name_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"] != optional.of(variables.spec_clusterServiceClassRef_name_label))
    - name: service_instance_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_name_
      expression: |-
        variables.spec_clusterServiceClassRef_name_label == "" &&
        object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].hasValue()
    - name: spec_clusterServicePlanRef_name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServicePlanRef.orValue(null)) == map
        ? object.?spec.?clusterServicePlanRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_instance_labels_service_catalog_k8s_io_spec_clusterServicePlanRef_name
      expression: |-
        variables.spec_clusterServicePlanRef_name_label != "" &&
        (variables.spec_clusterServicePlanRef_name_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"] != optional.of(variables.spec_clusterServicePlanRef_name_label))
    - name: service_instance_labels_service_catalog_k8s_io_spec_clusterServicePlanRef_name_r
      expression: variables.spec_clusterServicePlanRef_name_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"].hasValue()
    - name: needs_webhook
      expression: |-
        (variables.service_instance_labels_service_catalog_k8s_io_spec_serviceClassRef_name && variables.spec_serviceClassRef_name_label == "!") ||
        (variables.service_instance_labels_service_catalog_k8s_io_spec_servicePlanRef_name && variables.spec_servicePlanRef_name_label == "!") ||
        (variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_name && variables.spec_clusterServiceClassRef_name_label == "!") ||
        (variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServicePlanRef_name && variables.spec_clusterServicePlanRef_name_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook &&
           (variables.service_instance_labels_service_catalog_k8s_io_spec_serviceClassRef_name ||
            variables.service_instance_labels_service_catalog_k8s_io_spec_servicePlanRef_name ||
            variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_name ||
            variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServicePlanRef_name)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // service-instance-labels
             (variables.service_instance_labels_service_catalog_k8s_io_spec_serviceClassRef_name
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceClassRef.name", value: variables.spec_serviceClassRef_name_label}]
              : []) +
             (variables.service_instance_labels_service_catalog_k8s_io_spec_serviceClassRef_name_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceClassRef.name"}] : []) +
             (variables.service_instance_labels_service_catalog_k8s_io_spec_servicePlanRef_name
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.servicePlanRef.name", value: variables.spec_servicePlanRef_name_label}]
              : []) +
             (variables.service_instance_labels_service_catalog_k8s_io_spec_servicePlanRef_name_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.servicePlanRef.name"}] : []) +
             (variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_name
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceClassRef.name",
                  value: variables.spec_clusterServiceClassRef_name_label}]
              : []) +
             (variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServiceClassRef_name_
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServiceClassRef.name"}] : []) +
             (variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServicePlanRef_name
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServicePlanRef.name",
                  value: variables.spec_clusterServicePlanRef_name_label}]
              : []) +
             (variables.service_instance_labels_service_catalog_k8s_io_spec_clusterServicePlanRef_name_r
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.clusterServicePlanRef.name"}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: serviceinstances.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: serviceinstances.servicecatalog.k8s.io.kube-usher.dev
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: serviceplans.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceplans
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
        // service-plan-labels
        [[object, oldObject].map(version,
          [
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?serviceBrokerName.orValue(dyn(null)) : null),
            dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?serviceClassRef.orValue(null)) == map
            ? version.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null)])].exists(values,
          [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
        [
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"]),
          dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"])] !=
        [
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"]),
          dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"])]
    - name: has-work
      expression: |-
        // service-plan-labels
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map ? object.?spec.?serviceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"].hasValue())) ||
        [[type(object.?spec.orValue(null)) == map && type(object.?spec.?serviceClassRef.orValue(null)) == map
        ? object.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
             !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]].exists(element,
          (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"] != optional.of(element))) ||
          (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].hasValue()))
  variables:
    - name: spec_externalID_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_plan_labels_service_catalog_k8s_io_spec_externalID
      expression: |-
        variables.spec_externalID_label != "" &&
        (variables.spec_externalID_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(variables.spec_externalID_label))
    - name: service_plan_labels_service_catalog_k8s_io_spec_externalID_remove
      expression: variables.spec_externalID_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue()
    - name: spec_externalName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_plan_labels_service_catalog_k8s_io_spec_externalName
      expression: |-
        variables.spec_externalName_label != "" &&
        (variables.spec_externalName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(variables.spec_externalName_label))
    - name: service_plan_labels_service_catalog_k8s_io_spec_externalName_remove
      expression: variables.spec_externalName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue()
    - name: spec_serviceBrokerName_label
      expression: |-
        [type(object.?spec.orValue(null)) == map ? object.?spec.?serviceBrokerName.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_plan_labels_service_catalog_k8s_io_spec_serviceBrokerName
      expression: |-
        variables.spec_serviceBrokerName_label != "" &&
        (variables.spec_serviceBrokerName_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"] != optional.of(variables.spec_serviceBrokerName_label))
    - name: service_plan_labels_service_catalog_k8s_io_spec_serviceBrokerName_remove
      expression: variables.spec_serviceBrokerName_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"].hasValue()
    - name: spec_serviceClassRef_name_label
      expression: |-
        [type(object.?spec.orValue(null)) == map && type(object.?spec.?serviceClassRef.orValue(null)) == map
        ? object.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null].map(value,
          [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
            text == "" ||
            (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") && !(type(value) == double && string(value).matches("e|^-0$")))
            ? text : "!")[0])[0]
    - name: service_plan_labels_service_catalog_k8s_io_spec_serviceClassRef_name
      expression: |-
        variables.spec_serviceClassRef_name_label != "" &&
        (variables.spec_serviceClassRef_name_label == "!" ||
         object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"] != optional.of(variables.spec_serviceClassRef_name_label))
    - name: service_plan_labels_service_catalog_k8s_io_spec_serviceClassRef_name_remove
      expression: variables.spec_serviceClassRef_name_label == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].hasValue()
    - name: needs_webhook
      expression: |-
        (variables.service_plan_labels_service_catalog_k8s_io_spec_externalID && variables.spec_externalID_label == "!") ||
        (variables.service_plan_labels_service_catalog_k8s_io_spec_externalName && variables.spec_externalName_label == "!") ||
        (variables.service_plan_labels_service_catalog_k8s_io_spec_serviceBrokerName && variables.spec_serviceBrokerName_label == "!") ||
        (variables.service_plan_labels_service_catalog_k8s_io_spec_serviceClassRef_name && variables.spec_serviceClassRef_name_label == "!")
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (object.metadata.?labels.orValue(null) == null && !variables.needs_webhook &&
           (variables.service_plan_labels_service_catalog_k8s_io_spec_externalID ||
            variables.service_plan_labels_service_catalog_k8s_io_spec_externalName ||
            variables.service_plan_labels_service_catalog_k8s_io_spec_serviceBrokerName ||
            variables.service_plan_labels_service_catalog_k8s_io_spec_serviceClassRef_name)
           ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          (!variables.needs_webhook
           ?
             // service-plan-labels
             (variables.service_plan_labels_service_catalog_k8s_io_spec_externalID
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID", value: variables.spec_externalID_label}] : []) +
             (variables.service_plan_labels_service_catalog_k8s_io_spec_externalID_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalID"}] : []) +
             (variables.service_plan_labels_service_catalog_k8s_io_spec_externalName
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName", value: variables.spec_externalName_label}] : []) +
             (variables.service_plan_labels_service_catalog_k8s_io_spec_externalName_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.externalName"}] : []) +
             (variables.service_plan_labels_service_catalog_k8s_io_spec_serviceBrokerName
              ? [JSONPatch{op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceBrokerName", value: variables.spec_serviceBrokerName_label}]
              : []) +
             (variables.service_plan_labels_service_catalog_k8s_io_spec_serviceBrokerName_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceBrokerName"}] : []) +
             (variables.service_plan_labels_service_catalog_k8s_io_spec_serviceClassRef_name
              ? [JSONPatch{
                  op: "add", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceClassRef.name", value: variables.spec_serviceClassRef_name_label}]
              : []) +
             (variables.service_plan_labels_service_catalog_k8s_io_spec_serviceClassRef_name_remove
              ? [JSONPatch{op: "remove", path: "/metadata/labels/service-catalog.k8s.io~1spec.serviceClassRef.name"}] : [])
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: serviceplans.servicecatalog.k8s.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: serviceplans.servicecatalog.k8s.io.kube-usher.dev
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
  - name: clusterserviceclasses.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterserviceclasses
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
          // cluster-service-class-labels
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"])] !=
          [
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"])]
      - name: has-work
        expression: |-
          // cluster-service-class-labels
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"].hasValue()))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: clusterserviceplans.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterserviceplans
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
          // cluster-service-plan-labels
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?clusterServiceClassRef.orValue(null)) == map
              ? version.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"])] !=
          [
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"])]
      - name: has-work
        expression: |-
          // cluster-service-plan-labels
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterServiceBrokerName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceBrokerName"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServiceClassRef.orValue(null)) == map
          ? object.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].hasValue()))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: serviceclasses.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceclasses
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
          // service-class-labels
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?serviceBrokerName.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"])] !=
          [
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"])]
      - name: has-work
        expression: |-
          // service-class-labels
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?serviceBrokerName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"].hasValue()))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: serviceinstances.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceinstances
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
          // service-instance-labels
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?serviceClassRef.orValue(null)) == map
              ? version.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?servicePlanRef.orValue(null)) == map
              ? version.?spec.?servicePlanRef.?name.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?clusterServiceClassRef.orValue(null)) == map
              ? version.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?clusterServicePlanRef.orValue(null)) == map
              ? version.?spec.?clusterServicePlanRef.?name.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"])] !=
          [
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"])]
      - name: has-work
        expression: |-
          // service-instance-labels
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?serviceClassRef.orValue(null)) == map
          ? object.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?servicePlanRef.orValue(null)) == map
          ? object.?spec.?servicePlanRef.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.servicePlanRef.name"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServiceClassRef.orValue(null)) == map
          ? object.?spec.?clusterServiceClassRef.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?clusterServicePlanRef.orValue(null)) == map
          ? object.?spec.?clusterServicePlanRef.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.clusterServicePlanRef.name"].hasValue()))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: serviceplans.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceplans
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
          // service-plan-labels
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalID.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?externalName.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?serviceBrokerName.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map && type(version.?spec.?serviceClassRef.orValue(null)) == map
              ? version.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])]) ||
          [
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]), dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"]),
            dyn(object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"])] !=
          [
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"]),
            dyn(oldObject.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"])]
      - name: has-work
        expression: |-
          // service-plan-labels
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalID.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalID"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?externalName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.externalName"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map ? object.?spec.?serviceBrokerName.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceBrokerName"].hasValue())) ||
          [[type(object.?spec.orValue(null)) == map && type(object.?spec.?serviceClassRef.orValue(null)) == map
          ? object.?spec.?serviceClassRef.?name.orValue(dyn(null)) : null].map(value,
            [value != null && type(value) != map && type(value) != list ? string(value) : ""].map(text,
              text == "" ||
              (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$") &&
               !(type(value) == double && string(value).matches("e|^-0$")))
              ? text : "!")[0])[0]].exists(element,
            (element != "" && (element == "!" || object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"] != optional.of(element))) ||
            (element == "" && object.metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].hasValue()))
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
