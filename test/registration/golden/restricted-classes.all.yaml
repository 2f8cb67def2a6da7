apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: mysqlinstances.database.example.com.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - database.example.com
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
          // mysql-class
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?resourceRef.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?classSelector.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?classRef.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])])
      - name: has-work
        expression: |-
          // mysql-class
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
             [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
               [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                 [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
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
  - name: mysqlinstances.database.example.com.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - database.example.com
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
          // mysql-class
          [[object, oldObject].map(version,
            [
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?classSelector.orValue(dyn(null)) : null),
              dyn(type(version.?spec.orValue(null)) == map ? version.?spec.?classRef.orValue(dyn(null)) : null)])].exists(values,
            [values[0]] != [values[1]] || ["%s".format([[values[0]]])] != ["%s".format([[values[1]]])])
      - name: has-work
        expression: |-
          // mysql-class
          !(type(object.?spec.orValue(null)) != map || object.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) ||
          !(type(object.?spec.orValue(null)) != map || object.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")])
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
