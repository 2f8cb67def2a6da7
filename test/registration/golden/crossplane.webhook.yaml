apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: buckets.storage.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - storage.crossplane.io
        apiVersions:
          - "*"
        resources:
          - buckets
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
          // bucket-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // bucket-class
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
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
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
  - name: kubernetesclusters.compute.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - compute.crossplane.io
        apiVersions:
          - "*"
        resources:
          - kubernetesclusters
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
          // kubernetes-cluster-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // kubernetes-cluster-class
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
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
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
  - name: mysqlinstances.database.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - database.crossplane.io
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
          // database-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // database-class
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
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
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
  - name: postgresqlinstances.database.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - database.crossplane.io
        apiVersions:
          - "*"
        resources:
          - postgresqlinstances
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
          // database-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // database-class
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
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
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
  - name: redisclusters.cache.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cache.crossplane.io
        apiVersions:
          - "*"
        resources:
          - redisclusters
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
          // cache-class
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?resourceRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?resourceRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?resourceRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classSelector.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])]))) ||
          (!(type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?classRef.orValue(null) in [dyn(null), dyn("")]) &&
           [type(object.?spec.orValue(null)) == map ? object.?spec.?classRef.orValue(dyn(null)) : null].exists(value,
             [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classRef.orValue(dyn(null)) : null].exists(other,
               [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])))
      - name: has-work
        expression: |-
          // cache-class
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
             ([type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
                [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?classSelector.orValue(dyn(null)) : null].exists(other,
                  [value] != [other] || ["%s".format([[value]])] != ["%s".format([[other]])])) &&
              ![type(object.?spec.orValue(null)) == map ? object.?spec.?classSelector.orValue(dyn(null)) : null].exists(value,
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
