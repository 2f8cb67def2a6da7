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
          // binding-cluster-immutable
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
