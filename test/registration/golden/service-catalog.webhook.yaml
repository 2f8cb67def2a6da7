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
