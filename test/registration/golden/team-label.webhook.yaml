apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: 34925729f94c.cronjobs.batch.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate/34925729f94c
    rules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - cronjobs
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
        - key: example.com/chargeback
          operator: In
          values:
            - "true"
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // team-label
          [object.metadata.?labels.?team] != [oldObject.metadata.?labels.?team]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: 34925729f94c.deployments.apps.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate/34925729f94c
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - deployments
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
        - key: example.com/chargeback
          operator: In
          values:
            - "true"
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // team-label
          [object.metadata.?labels.?team] != [oldObject.metadata.?labels.?team]
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: 34925729f94c.statefulsets.apps.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate/34925729f94c
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - statefulsets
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
        - key: example.com/chargeback
          operator: In
          values:
            - "true"
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // team-label
          [object.metadata.?labels.?team] != [oldObject.metadata.?labels.?team]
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
