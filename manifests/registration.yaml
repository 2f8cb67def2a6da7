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
  - name: buckets.storage.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - storage.crossplane.io
        apiVersions:
          - "*"
        resources:
          - buckets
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
          // bucket-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // bucket-class
          ![type(object.?spec.orValue(null)) == map && type(object.?spec.?classRef.orValue(null)) == map
          ? object.?spec.?classRef.?name.orValue(dyn(null)) : null].exists(value,
            value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) &&
          (oldObject == null
           ? ![type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
               (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
               (type(value) == map && size(value) <= 20 &&
                value.exists(key, [value[key]].exists(child, child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])))))
           : [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
               [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
                 [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) ||
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
                (type(value) == map && size(value) <= 20 &&
                 value.exists(key,
                   [value[key]].exists(child,
                     (child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])) ||
                     ((type(child) == map || type(child) == list) && size(child) > 0)))))))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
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
  - name: kubernetesclusters.compute.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - compute.crossplane.io
        apiVersions:
          - "*"
        resources:
          - kubernetesclusters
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
          // kubernetes-cluster-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // kubernetes-cluster-class
          ![type(object.?spec.orValue(null)) == map && type(object.?spec.?classRef.orValue(null)) == map
          ? object.?spec.?classRef.?name.orValue(dyn(null)) : null].exists(value,
            value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) &&
          (oldObject == null
           ? ![type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
               (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
               (type(value) == map && size(value) <= 20 &&
                value.exists(key, [value[key]].exists(child, child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])))))
           : [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
               [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
                 [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) ||
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
                (type(value) == map && size(value) <= 20 &&
                 value.exists(key,
                   [value[key]].exists(child,
                     (child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])) ||
                     ((type(child) == map || type(child) == list) && size(child) > 0)))))))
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
  - name: mysqlinstances.database.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - database.crossplane.io
        apiVersions:
          - "*"
        resources:
          - mysqlinstances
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
          // database-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // database-class
          ![type(object.?spec.orValue(null)) == map && type(object.?spec.?classRef.orValue(null)) == map
          ? object.?spec.?classRef.?name.orValue(dyn(null)) : null].exists(value,
            value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) &&
          (oldObject == null
           ? ![type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
               (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
               (type(value) == map && size(value) <= 20 &&
                value.exists(key, [value[key]].exists(child, child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])))))
           : [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
               [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
                 [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) ||
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
                (type(value) == map && size(value) <= 20 &&
                 value.exists(key,
                   [value[key]].exists(child,
                     (child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])) ||
                     ((type(child) == map || type(child) == list) && size(child) > 0)))))))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: postgresqlinstances.database.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - database.crossplane.io
        apiVersions:
          - "*"
        resources:
          - postgresqlinstances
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
          // database-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // database-class
          ![type(object.?spec.orValue(null)) == map && type(object.?spec.?classRef.orValue(null)) == map
          ? object.?spec.?classRef.?name.orValue(dyn(null)) : null].exists(value,
            value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) &&
          (oldObject == null
           ? ![type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
               (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
               (type(value) == map && size(value) <= 20 &&
                value.exists(key, [value[key]].exists(child, child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])))))
           : [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
               [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
                 [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) ||
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
                (type(value) == map && size(value) <= 20 &&
                 value.exists(key,
                   [value[key]].exists(child,
                     (child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])) ||
                     ((type(child) == map || type(child) == list) && size(child) > 0)))))))
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: redisclusters.cache.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cache.crossplane.io
        apiVersions:
          - "*"
        resources:
          - redisclusters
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
          // cache-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // cache-class
          ![type(object.?spec.orValue(null)) == map && type(object.?spec.?classRef.orValue(null)) == map
          ? object.?spec.?classRef.?name.orValue(dyn(null)) : null].exists(value,
            value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) &&
          (oldObject == null
           ? ![type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
               (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
               (type(value) == map && size(value) <= 20 &&
                value.exists(key, [value[key]].exists(child, child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])))))
           : [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
               [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
                 [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) ||
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
                (type(value) == map && size(value) <= 20 &&
                 value.exists(key,
                   [value[key]].exists(child,
                     (child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])) ||
                     ((type(child) == map || type(child) == list) && size(child) > 0)))))))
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
webhooks:
  - name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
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
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          // cluster-name-immutable
          !(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
          ([type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
           [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] ||
           ["%s".format([[type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null]])] !=
           ["%s".format([[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]])])
    failurePolicy: Fail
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
        path: /validate
    rules:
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
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          // cluster-name-immutable
          !(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
          ([type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
           [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] ||
           ["%s".format([[type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null]])] !=
           ["%s".format([[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]])])
    failurePolicy: Fail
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
        path: /validate
    rules:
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
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          // cluster-name-immutable
          !(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
          ([type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
           [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] ||
           ["%s".format([[type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null]])] !=
           ["%s".format([[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]])])
    failurePolicy: Fail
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
        path: /validate
    rules:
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
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          // cluster-name-immutable
          !(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
          ([type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
           [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] ||
           ["%s".format([[type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null]])] !=
           ["%s".format([[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]])])
    failurePolicy: Fail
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
        path: /validate
    rules:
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
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          // cluster-name-immutable
          !(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
          ([type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
           [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] ||
           ["%s".format([[type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null]])] !=
           ["%s".format([[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]])])
    failurePolicy: Fail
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
        path: /validate
    rules:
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
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          // cluster-name-immutable
          !(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?clusterName.orValue(null) in [dyn(null), dyn("")]) &&
          ([type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null] !=
           [type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null] ||
           ["%s".format([[type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?clusterName.orValue(dyn(null)) : null]])] !=
           ["%s".format([[type(object.?spec.orValue(null)) == map ? object.?spec.?clusterName.orValue(dyn(null)) : null]])])
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
