apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: tenants.platform.example.com.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - platform.example.com
        apiVersions:
          - "*"
        resources:
          - tenants
        operations:
          - CREATE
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
        expression: oldObject == null
      - name: has-work
        expression: |-
          // tenant-name
          oldObject == null &&
          ([object.metadata.?name.orValue(null) != null ? object.metadata.name : ""].exists(name,
             name != "" && !(size(name) <= 63 && name.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))) ||
           [object.metadata.?generateName.orValue(null) != null ? object.metadata.generateName : ""].exists(prefix,
             prefix != "" && !(size(prefix) <= 63 && !prefix.endsWith(".") && (prefix + "x").matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))))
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
