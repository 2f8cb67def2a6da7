apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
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
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  reinvocationPolicy: Never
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
  variables:
    - name: may_edit
      expression: |-
        !oldObject.?metadata.?deletionTimestamp.hasValue() &&
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
    - name: batch_nodes_and_proxy_tolerations
      expression: |-
        variables.may_edit &&
        !object.spec.template.spec.?tolerations.orValue([]).exists(element, element.?key == optional.of("batch") && element.?operator == optional.of("Exists")) &&
        (oldObject == null || [object.spec.template.spec.?tolerations] != [oldObject.?spec.?template.?spec.?tolerations])
    - name: lists
      expression: '{"/spec/template/spec/containers/": object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []}'
    - name: old_lists
      expression: '{"/spec/template/spec/containers/": oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []}'
    - name: old_containers
      expression: |-
        // The stored element of the same name
        oldObject == null
        ? {}
        : variables.lists.transformMapEntry(prefix, elements,
            elements.transformMapEntry(index, container,
              {?prefix + string(index): [container.?name.orValue("")].map(name,
                variables.old_lists[prefix].filter(other, [other.?name.orValue("")] == [name])
                  [?size(elements.transformList(before, other, before < index && [other.?name.orValue("")] == [name], before))])[0]}))
    - name: containers
      expression: "variables.lists.transformMapEntry(prefix, elements, elements.transformMapEntry(index, container, {prefix + string(index): container}))"
    - name: batch_nodes_and_proxy
      expression: |-
        // batch-nodes-and-proxy
        variables.may_edit ? variables.containers : {}
    - name: batch_nodes_and_proxy_env
      expression: |-
        variables.batch_nodes_and_proxy.transformMap(path, container,
          !container.?env.orValue([]).exists(element, element.?name == optional.of("HTTPS_PROXY")) &&
          !container.?env.orValue([]).exists(element, element.?name == optional.of("https_proxy")) &&
          (!(path in variables.old_containers) || [container.?env] != [variables.old_containers[?path].?env]),
          container)
    - name: needs_webhook
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 200 ||
        size(object.spec.template.spec.?tolerations.orValue([])) > 200 ||
        variables.lists.exists(prefix, elements, size(elements) > 50 || size(variables.old_lists[prefix]) > 50) ||
        variables.batch_nodes_and_proxy.exists(path, container, size(container.?env.orValue([])) > 200)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          // Missing parents
          (!object.spec.template.spec.?tolerations.hasValue() && !variables.needs_webhook && variables.batch_nodes_and_proxy_tolerations
           ? [JSONPatch{op: "add", path: "/spec/template/spec/tolerations", value: []}] : []) +
          (!variables.needs_webhook
           ?
             // Missing parents in lists
             variables.containers.transformList(path, container,
               !container.?env.hasValue() && path in variables.batch_nodes_and_proxy_env, JSONPatch{op: "add", path: path + "/env", value: []}) +
             // batch-nodes-and-proxy
             (variables.batch_nodes_and_proxy_tolerations
              ? [JSONPatch{op: "add", path: "/spec/template/spec/tolerations/-", value: {"key": "batch", "operator": "Exists"}}] : []) +
             variables.batch_nodes_and_proxy_env.transformList(path, container,
               JSONPatch{op: "add", path: path + "/env/-", value: {"name": "HTTPS_PROXY", "value": "http://proxy.example.com:3128"}})
           : [])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: deployments.apps.kube-usher.dev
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
