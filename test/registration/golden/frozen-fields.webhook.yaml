apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks: []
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
  - name: applications.argoproj.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - argoproj.io
        apiVersions:
          - "*"
        resources:
          - applications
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
          // argocd-project
          !((type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?project.orValue(null) in [dyn(null), dyn("")]) &&
           (type(object.?spec.orValue(null)) != map || object.?spec.?project.orValue(null) in [dyn(null), dyn("")])) &&
          ([type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?project.orValue(dyn(null)) : null] !=
           [type(object.?spec.orValue(null)) == map ? object.?spec.?project.orValue(dyn(null)) : null] ||
           ["%s".format([[type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?project.orValue(dyn(null)) : null]])] !=
           ["%s".format([[type(object.?spec.orValue(null)) == map ? object.?spec.?project.orValue(dyn(null)) : null]])])
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: deployments.apps.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - deployments
          - deployments/status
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
          // pinned-spec
          ((object.metadata.?labels[?"example.com/pinned"] == optional.of("true") || oldObject.metadata.?labels[?"example.com/pinned"] == optional.of("true")) &&
           [oldObject.spec].exists(oldMap,
             [object.spec].exists(newMap,
               size(oldMap) > 3000 || size(newMap) > 3000
               ? [oldMap] != [newMap]
               : size(oldMap.filter(key, !(key in ["replicas"]) && [oldMap[?key]] != [newMap[?key]]) +
                 newMap.filter(key, !(key in ["replicas"]) && !(key in oldMap))) >
                 0))) ||
          // pinned-spec
          ((object.metadata.?labels[?"example.com/pinned"] == optional.of("true") || oldObject.metadata.?labels[?"example.com/pinned"] == optional.of("true")) &&
           [object.metadata.?labels[?"example.com/pinned"]] != [oldObject.metadata.?labels[?"example.com/pinned"]]) ||
          // service-account
          (!(oldObject.spec.template.spec.?serviceAccountName.orValue("") == "" && object.spec.template.spec.?serviceAccountName.orValue("") == "") &&
           [oldObject.spec.template.spec.?serviceAccountName] != [object.spec.template.spec.?serviceAccountName])
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
