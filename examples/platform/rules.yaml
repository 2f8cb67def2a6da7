# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: platform}
rules:
  - name: harden # examples/container-defaults explains each `when`.
    match: [workloads]
    exclude: &unhardened
      - {namespaces: [vendor], names: ["vendor-agent*"]}
      - {users: &ci ["system:serviceaccount:ci:deployer"]} # Not the Pods that controllers create for it.
    setFields:
      fields:
        - field: $container.securityContext.privileged
          value: false
          overwrite: true
          when:
            - &linux {field: $pod.spec.os.name, operator: NotIn, values: [windows]}
            - {field: "$container.volumeMounts[*].mountPropagation", operator: NotIn, values: [Bidirectional]}
        - field: $container.securityContext.allowPrivilegeEscalation
          value: false
          overwrite: true
          when:
            - *linux
            - {field: $container.securityContext.privileged, operator: NotIn, values: [true]}
            - {field: "$container.securityContext.capabilities.add[*]", operator: NotIn, values: [CAP_SYS_ADMIN]}
        - {field: $container.securityContext.runAsNonRoot, value: true}
        - {field: $container.securityContext.capabilities.drop, append: [ALL], when: [*linux]}
        - field: $pod.spec.securityContext.seccompProfile.type
          value: RuntimeDefault
          when: [*linux, {field: '$pod.metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]', operator: DoesNotExist}]
  - name: requests # Only on Pods: in a template they would come before a LimitRange, and block a lower limit later.
    match: [pods]
    exclude: *unhardened
    setFields:
      fields:
        - field: $container.resources.requests.cpu
          value: 100m
          when: [{field: $container.resources.limits.cpu, operator: DoesNotExist}, &unshared {field: spec.resources, operator: DoesNotExist}]
        - {field: $container.resources.requests.memory, value: 128Mi, when: [{field: $container.resources.limits.memory, operator: DoesNotExist}, *unshared]}
  - name: mirror
    match: [workloads]
    rewriteImages: {prefixes: [{from: docker.io, to: mirror.example.com/hub}]}
  - name: pull-secret
    match: [workloads]
    setFields: {fields: [{field: $pod.spec.imagePullSecrets, append: [{name: mirror-pull}]}]}
  - name: old-annotation
    match: &templated [deployments, statefulsets, daemonsets, jobs, cronjobs]
    setFields: {fields: [{field: 'metadata.annotations["example.com/old"]', remove: true}]}
  - name: owner
    description: Every workload has an owner. See https://wiki.example.com/owners
    match: [deployments, statefulsets, daemonsets, cronjobs] # A CronJob's Jobs do not get its labels.
    require: {fields: [{field: metadata.labels.owner, operator: Matches, values: ["?*"]}]}
  - name: cost-labels
    match: [workloads]
    copyToLabels:
      fields:
        - {fromNamespace: metadata.labels.team, label: team, default: unassigned}
        - {fromNamespace: metadata.labels.cost-center, label: cost-center, default: unassigned}
  - name: cost-labels-template
    match: *templated
    setFields:
      fields:
        - {field: $pod.metadata.labels.team, fromNamespace: metadata.labels.team, value: unassigned, overwrite: true}
        - {field: $pod.metadata.labels.cost-center, fromNamespace: metadata.labels.cost-center, value: unassigned, overwrite: true}
  - name: storage-classes
    match: [pvc]
    selectClass:
      selectorField: false
      refField: spec.storageClassName
      refFormat: name
      restrict: true
      classes: [{group: storage.k8s.io, kind: StorageClass, resource: storageclasses, where: [{field: metadata.name, operator: In, values: [gp3, io2, efs]}]}]
  - name: node-selector
    match: [pods]
    setFields: {fields: [{field: 'spec.nodeSelector["example.com/pool"]', fromNamespace: 'metadata.labels["example.com/pool"]', overwrite: true}]}
  - name: tolerate-gpu
    match: [pods]
    namespaceSelector: {matchLabels: {example.com/pool: gpu}}
    setFields: {fields: [{field: spec.tolerations, append: [{key: example.com/pool, value: gpu, effect: NoSchedule}]}]}
  - name: tolerate-pci
    match: [pods]
    namespaceSelector: {matchLabels: {example.com/pool: pci}}
    setFields: {fields: [{field: spec.tolerations, append: [{key: example.com/pool, value: pci, effect: NoSchedule}]}]}
  - name: freeze-service-type
    match: [services]
    setOnce: {fields: [spec.type], exemptUsers: *ci, message: A Service keeps its type.}
  - name: freeze-ingress-class
    match: [ingresses]
    setOnce: {fields: [spec.ingressClassName, 'metadata.annotations["kubernetes.io/ingress.class"]'], from: create, exemptUsers: *ci, message: An Ingress keeps its class.}
