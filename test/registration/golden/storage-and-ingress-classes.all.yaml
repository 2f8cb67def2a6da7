apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: ingresses.networking.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        resources:
          - ingresses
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
          // ingress-class
          (oldObject.?metadata.?annotations[?"kubernetes.io/ingress.class"].orValue("") != "" &&
           [object.metadata.?annotations[?"kubernetes.io/ingress.class"]] != [oldObject.?metadata.?annotations[?"kubernetes.io/ingress.class"]]) ||
          (oldObject.?spec.?ingressClassName.orValue("") != "" && [object.spec.?ingressClassName] != [oldObject.?spec.?ingressClassName])
      - name: has-work
        expression: |-
          // ingress-class
          !(object.spec.?ingressClassName.hasValue() || object.metadata.?annotations[?"kubernetes.io/ingress.class"].hasValue()) &&
          (oldObject == null || [object.spec.?ingressClassName] != [oldObject.?spec.?ingressClassName])
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: persistentvolumeclaims.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - persistentvolumeclaims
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
          // storage-class
          [
            dyn(object.spec.?volumeName), dyn(object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"]),
            dyn(object.metadata.?annotations[?"example.com/storage-selector"]), dyn(object.spec.?storageClassName)] !=
          [
            dyn(oldObject.spec.?volumeName), dyn(oldObject.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"]),
            dyn(oldObject.metadata.?annotations[?"example.com/storage-selector"]), dyn(oldObject.spec.?storageClassName)]
      - name: has-work
        expression: |-
          // storage-class
          !(object.spec.?storageClassName.hasValue() || object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"].hasValue()) &&
          (oldObject == null
           ? object.spec.?volumeName.orValue("") == ""
           : [object.spec.?storageClassName] != [oldObject.?spec.?storageClassName] ||
             [object.metadata.?annotations[?"example.com/storage-selector"]] != [oldObject.?metadata.?annotations[?"example.com/storage-selector"]])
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
  - name: ingresses.networking.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        resources:
          - ingresses
          - ingresses/status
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
          // ingress-class
          [dyn(object.spec.?ingressClassName), dyn(object.metadata.?annotations[?"kubernetes.io/ingress.class"])] !=
          [dyn(oldObject.spec.?ingressClassName), dyn(oldObject.metadata.?annotations[?"kubernetes.io/ingress.class"])]
      - name: has-work
        expression: |-
          // ingress-class
          object.spec.?ingressClassName.orValue("") != "" || object.metadata.?annotations[?"kubernetes.io/ingress.class"].orValue("") != ""
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: persistentvolumeclaims.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - persistentvolumeclaims
          - persistentvolumeclaims/status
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
          // storage-class
          [
            dyn(object.metadata.?annotations[?"example.com/storage-selector"]), dyn(object.spec.?storageClassName),
            dyn(object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"])] !=
          [
            dyn(oldObject.metadata.?annotations[?"example.com/storage-selector"]), dyn(oldObject.spec.?storageClassName),
            dyn(oldObject.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"])]
      - name: has-work
        expression: |-
          // storage-class
          object.spec.?storageClassName.orValue("") != "" ||
          object.metadata.?annotations[?"volume.beta.kubernetes.io/storage-class"].orValue("") != "" ||
          object.metadata.?annotations[?"example.com/storage-selector"].orValue("") != ""
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
