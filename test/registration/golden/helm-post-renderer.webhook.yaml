apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: configmaps.kube-usher.dev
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
          - configmaps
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
          // tier
          [dyn(object.?data.?tier), dyn(object.metadata.?labels[?"example.com/tier"])] !=
          [dyn(oldObject.?data.?tier), dyn(oldObject.metadata.?labels[?"example.com/tier"])]
      - name: has-work
        expression: |-
          // tier
          [[[object.?data.?tier.orValue("")].map(text,
            text == "" || (size(text) <= 63 && text.matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) ? text : "!")[0]].map(label,
            label == "" ? "basic" : label)[0]].exists(tier_label,
            tier_label == "!" || object.metadata.?labels[?"example.com/tier"] != optional.of(tier_label))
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
