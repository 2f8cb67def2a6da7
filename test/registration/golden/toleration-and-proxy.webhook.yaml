apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: deployments.apps.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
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
    matchConditions:
      - name: concerns-a-rule
        expression: |-
          oldObject == null ||
          // batch-nodes-and-proxy
          [[object, oldObject].map(version,
            [
              dyn(version.spec.template.spec.?tolerations),
              dyn([version.spec.template.spec.?containers.orValue(null) != null ? version.spec.template.spec.containers : []].map(elements,
                size(elements) > 100
                ? elements
                : elements.map(container,
                    [
                      dyn(container.?name), dyn(container.?env),
                      dyn([container.?env.orValue([])].map(elements2, size(elements2) > 100 ? elements2 : elements2.map(element, element.?name)))])))])]
            .exists(values,
              [values[0]] != [values[1]])
      - name: has-work
        expression: |-
          !oldObject.?metadata.?deletionTimestamp.hasValue() &&
          (size(object.metadata.?ownerReferences.orValue([])) > 200 ||
           !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))) &&
          // batch-nodes-and-proxy
          (((size(object.spec.template.spec.?tolerations.orValue([])) > 200 ||
             !object.spec.template.spec.?tolerations.orValue([]).exists(element,
               element.?key == optional.of("batch") && element.?operator == optional.of("Exists"))) &&
            (oldObject == null || [object.spec.template.spec.?tolerations] != [oldObject.?spec.?template.?spec.?tolerations])) ||
           [object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []].exists(containers,
             size(containers) > 50 ||
             containers.exists(container,
               (size(container.?env.orValue([])) > 200 || !container.?env.orValue([]).exists(element, element.?name == optional.of("HTTPS_PROXY"))) &&
               (size(container.?env.orValue([])) > 200 || !container.?env.orValue([]).exists(element, element.?name == optional.of("https_proxy"))))))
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
