apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: databases.platform.example.com.kube-usher.dev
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
          - databases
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
          // database-composition
          (!(!(type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map) ||
            oldObject.?spec.?crossplane.?compositionRevisionRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map
           ? object.?spec.?crossplane.?compositionRevisionRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map
             ? oldObject.?spec.?crossplane.?compositionRevisionRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(!(type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map) ||
            oldObject.?spec.?crossplane.?compositionSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map
           ? object.?spec.?crossplane.?compositionSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map
             ? oldObject.?spec.?crossplane.?compositionSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(!(type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map &&
             type(oldObject.?spec.?crossplane.?compositionRef.orValue(null)) == map) ||
            oldObject.?spec.?crossplane.?compositionRef.?name.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map &&
           type(object.?spec.?crossplane.?compositionRef.orValue(null)) == map
           ? object.?spec.?crossplane.?compositionRef.?name.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map &&
             type(oldObject.?spec.?crossplane.?compositionRef.orValue(null)) == map
             ? oldObject.?spec.?crossplane.?compositionRef.?name.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // database-composition
          !(type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map &&
           type(object.?spec.?crossplane.?compositionRef.orValue(null)) == map && type(object.?spec.?crossplane.?compositionRef.?name.orValue(null)) == string) &&
          (oldObject == null
           ? ![type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map
             ? object.?spec.?crossplane.?compositionRevisionRef.orValue(dyn(null)) : null].exists(value,
               (value != null && type(value) != map && type(value) != list && !(value in [dyn(null), dyn("")])) ||
               (type(value) == map && size(value) <= 20 &&
                value.exists(key, [value[key]].exists(child, child != null && type(child) != map && type(child) != list && !(child in [dyn(null), dyn("")])))))
           : [type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map &&
             type(object.?spec.?crossplane.?compositionRef.orValue(null)) == map
             ? object.?spec.?crossplane.?compositionRef.?name.orValue(dyn(null)) : null].exists(value,
               [type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map &&
               type(oldObject.?spec.?crossplane.?compositionRef.orValue(null)) == map
               ? oldObject.?spec.?crossplane.?compositionRef.?name.orValue(dyn(null)) : null].exists(other,
                 [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) ||
             ([type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map
              ? object.?spec.?crossplane.?compositionSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map && type(oldObject.?spec.?crossplane.orValue(null)) == map
                ? oldObject.?spec.?crossplane.?compositionSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map && type(object.?spec.?crossplane.orValue(null)) == map
              ? object.?spec.?crossplane.?compositionSelector.orValue(dyn(null)) : null].exists(value,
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
