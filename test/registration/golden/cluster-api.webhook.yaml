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
