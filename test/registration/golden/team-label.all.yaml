apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: 34925729f94c.cronjobs.batch.34925729f94c.deployments.apps.34925729f94c.statefulsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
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
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  matchConditions:
    - name: concerns-a-rule
      expression: |-
        oldObject == null ||
        // team-label
        [object.metadata.?labels.?team] != [oldObject.metadata.?labels.?team]
  variables:
    - name: team_label
      expression: '[namespaceObject.?metadata.?labels.?team.orValue("")].map(label, label == "" ? "unassigned" : label)[0]'
    - name: team_label_team
      expression: object.metadata.?labels.?team != optional.of(variables.team_label)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.metadata.?labels.hasValue() && variables.team_label_team ? [JSONPatch{op: "add", path: "/metadata/labels", value: {}}] : []) +
          // team-label
          (variables.team_label_team ? [JSONPatch{op: "add", path: "/metadata/labels/team", value: variables.team_label}] : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: 34925729f94c.cronjobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: 34925729f94c.cronjobs.batch.34925729f94c.deployments.apps.34925729f94c.statefulsets.apps.kube-usher.dev
  matchResources:
    resourceRules:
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: 34925729f94c.deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: 34925729f94c.cronjobs.batch.34925729f94c.deployments.apps.34925729f94c.statefulsets.apps.kube-usher.dev
  matchResources:
    resourceRules:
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: 34925729f94c.statefulsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: 34925729f94c.cronjobs.batch.34925729f94c.deployments.apps.34925729f94c.statefulsets.apps.kube-usher.dev
  matchResources:
    resourceRules:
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
      - name: has-work
        expression: "false"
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
      - name: has-work
        expression: "false"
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
      - name: has-work
        expression: "false"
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
