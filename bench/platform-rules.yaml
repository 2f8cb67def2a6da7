# A platform team's 19 rules, for the `platform` benchmark.
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
rules:
  # 1. Container defaults: 7 settings x 2 container lists x 3 pod-spec locations.
  - name: harden-pod
    match: &pods [&pod { group: "", kind: Pod, resource: pods }]
    excludeNamespaces: [vendor]
    setFields: &harden-pod
      fields:
        - field: "spec.containers[*].resources.requests.cpu"
          value: 100m
          when: [{ field: "spec.containers[*].resources.limits.cpu", operator: DoesNotExist }]
        - field: "spec.containers[*].resources.requests.memory"
          value: 128Mi
          when: [{ field: "spec.containers[*].resources.limits.memory", operator: DoesNotExist }]
        - { field: "spec.containers[*].securityContext.privileged", value: false, overwrite: true }
        - { field: "spec.containers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true }
        - { field: "spec.containers[*].securityContext.runAsNonRoot", value: true }
        - { field: "spec.containers[*].securityContext.seccompProfile.type", value: RuntimeDefault }
        - { field: "spec.containers[*].securityContext.capabilities.drop", append: [ALL] }
        - field: "spec.initContainers[*].resources.requests.cpu"
          value: 100m
          when: [{ field: "spec.initContainers[*].resources.limits.cpu", operator: DoesNotExist }]
        - field: "spec.initContainers[*].resources.requests.memory"
          value: 128Mi
          when: [{ field: "spec.initContainers[*].resources.limits.memory", operator: DoesNotExist }]
        - { field: "spec.initContainers[*].securityContext.privileged", value: false, overwrite: true }
        - { field: "spec.initContainers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true }
        - { field: "spec.initContainers[*].securityContext.runAsNonRoot", value: true }
        - { field: "spec.initContainers[*].securityContext.seccompProfile.type", value: RuntimeDefault }
        - { field: "spec.initContainers[*].securityContext.capabilities.drop", append: [ALL] }
  - name: harden-template
    match: &templates
      - &deploy { group: apps, kind: Deployment, resource: deployments }
      - &sts { group: apps, kind: StatefulSet, resource: statefulsets }
      - &ds { group: apps, kind: DaemonSet, resource: daemonsets }
      - &job { group: batch, kind: Job, resource: jobs }
    excludeNamespaces: [vendor]
    setFields: &harden-template
      fields:
        - field: "spec.template.spec.containers[*].resources.requests.cpu"
          value: 100m
          when: [{ field: "spec.template.spec.containers[*].resources.limits.cpu", operator: DoesNotExist }]
        - field: "spec.template.spec.containers[*].resources.requests.memory"
          value: 128Mi
          when: [{ field: "spec.template.spec.containers[*].resources.limits.memory", operator: DoesNotExist }]
        - { field: "spec.template.spec.containers[*].securityContext.privileged", value: false, overwrite: true }
        - { field: "spec.template.spec.containers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true }
        - { field: "spec.template.spec.containers[*].securityContext.runAsNonRoot", value: true }
        - { field: "spec.template.spec.containers[*].securityContext.seccompProfile.type", value: RuntimeDefault }
        - { field: "spec.template.spec.containers[*].securityContext.capabilities.drop", append: [ALL] }
        - field: "spec.template.spec.initContainers[*].resources.requests.cpu"
          value: 100m
          when: [{ field: "spec.template.spec.initContainers[*].resources.limits.cpu", operator: DoesNotExist }]
        - field: "spec.template.spec.initContainers[*].resources.requests.memory"
          value: 128Mi
          when: [{ field: "spec.template.spec.initContainers[*].resources.limits.memory", operator: DoesNotExist }]
        - { field: "spec.template.spec.initContainers[*].securityContext.privileged", value: false, overwrite: true }
        - { field: "spec.template.spec.initContainers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true }
        - { field: "spec.template.spec.initContainers[*].securityContext.runAsNonRoot", value: true }
        - { field: "spec.template.spec.initContainers[*].securityContext.seccompProfile.type", value: RuntimeDefault }
        - { field: "spec.template.spec.initContainers[*].securityContext.capabilities.drop", append: [ALL] }
  - name: harden-cronjob
    match: &cronjobs [&cron { group: batch, kind: CronJob, resource: cronjobs }]
    excludeNamespaces: [vendor]
    setFields: &harden-cronjob
      fields:
        - field: "spec.jobTemplate.spec.template.spec.containers[*].resources.requests.cpu"
          value: 100m
          when: [{ field: "spec.jobTemplate.spec.template.spec.containers[*].resources.limits.cpu", operator: DoesNotExist }]
        - field: "spec.jobTemplate.spec.template.spec.containers[*].resources.requests.memory"
          value: 128Mi
          when: [{ field: "spec.jobTemplate.spec.template.spec.containers[*].resources.limits.memory", operator: DoesNotExist }]
        - { field: "spec.jobTemplate.spec.template.spec.containers[*].securityContext.privileged", value: false, overwrite: true }
        - { field: "spec.jobTemplate.spec.template.spec.containers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true }
        - { field: "spec.jobTemplate.spec.template.spec.containers[*].securityContext.runAsNonRoot", value: true }
        - { field: "spec.jobTemplate.spec.template.spec.containers[*].securityContext.seccompProfile.type", value: RuntimeDefault }
        - { field: "spec.jobTemplate.spec.template.spec.containers[*].securityContext.capabilities.drop", append: [ALL] }
        - field: "spec.jobTemplate.spec.template.spec.initContainers[*].resources.requests.cpu"
          value: 100m
          when: [{ field: "spec.jobTemplate.spec.template.spec.initContainers[*].resources.limits.cpu", operator: DoesNotExist }]
        - field: "spec.jobTemplate.spec.template.spec.initContainers[*].resources.requests.memory"
          value: 128Mi
          when: [{ field: "spec.jobTemplate.spec.template.spec.initContainers[*].resources.limits.memory", operator: DoesNotExist }]
        - { field: "spec.jobTemplate.spec.template.spec.initContainers[*].securityContext.privileged", value: false, overwrite: true }
        - { field: "spec.jobTemplate.spec.template.spec.initContainers[*].securityContext.allowPrivilegeEscalation", value: false, overwrite: true }
        - { field: "spec.jobTemplate.spec.template.spec.initContainers[*].securityContext.runAsNonRoot", value: true }
        - { field: "spec.jobTemplate.spec.template.spec.initContainers[*].securityContext.seccompProfile.type", value: RuntimeDefault }
        - { field: "spec.jobTemplate.spec.template.spec.initContainers[*].securityContext.capabilities.drop", append: [ALL] }

  # 2. "Except one vendor's DaemonSet": there is no exclude, so each rule is repeated for that namespace.
  # It goes by label, which anyone who can write in that namespace may copy.
  - name: harden-pod-vendor
    match: *pods
    namespaces: [vendor]
    objectSelector: &not-agent { matchExpressions: [{ key: app, operator: NotIn, values: [vendor-agent] }] }
    setFields: *harden-pod
  - name: harden-template-vendor
    match: *templates
    namespaces: [vendor]
    objectSelector: *not-agent
    setFields: *harden-template
  - name: harden-cronjob-vendor
    match: *cronjobs
    namespaces: [vendor]
    objectSelector: *not-agent
    setFields: *harden-cronjob

  # 3. The pull secret.
  - name: pull-secret-pod
    match: *pods
    setFields:
      fields: [{ field: spec.imagePullSecrets, append: [{ name: mirror-pull }] }]
  - name: pull-secret-template
    match: *templates
    setFields:
      fields: [{ field: spec.template.spec.imagePullSecrets, append: [{ name: mirror-pull }] }]
  - name: pull-secret-cronjob
    match: *cronjobs
    setFields:
      fields: [{ field: spec.jobTemplate.spec.template.spec.imagePullSecrets, append: [{ name: mirror-pull }] }]

  # 4. Chargeback labels. copyToLabels cannot reach a template, so those need setFields.
  - name: cost-labels
    match: [*pod, *deploy, *sts, *ds, *job, *cron]
    copyToLabels:
      fields:
        - { fromNamespace: metadata.labels.team, label: team, default: unassigned }
        - { fromNamespace: metadata.labels.cost-center, label: cost-center, default: unassigned }
  - name: cost-labels-template
    match: *templates
    setFields:
      fields:
        - { field: spec.template.metadata.labels.team, fromNamespace: metadata.labels.team, value: unassigned, overwrite: true }
        - { field: spec.template.metadata.labels.cost-center, fromNamespace: metadata.labels.cost-center, value: unassigned, overwrite: true }
  - name: cost-labels-cronjob
    match: *cronjobs
    setFields:
      fields:
        - { field: spec.jobTemplate.spec.template.metadata.labels.team, fromNamespace: metadata.labels.team, value: unassigned, overwrite: true }
        - { field: spec.jobTemplate.spec.template.metadata.labels.cost-center, fromNamespace: metadata.labels.cost-center, value: unassigned, overwrite: true }

  # 5. Wanted: deny a workload with no owner label. Got: a default.
  - name: owner-default
    match: [*deploy, *sts, *ds, *job, *cron]
    setFields:
      fields: [{ field: metadata.labels.owner, value: unknown }]

  # 6. Three StorageClasses. A claim with storageClassName: "" still passes.
  - name: storage-classes
    match: [{ group: "", kind: PersistentVolumeClaim, resource: persistentvolumeclaims }]
    selectClass:
      selectorField: null
      refField: spec.storageClassName
      refFormat: name
      restrict: true
      classes:
        - group: storage.k8s.io
          kind: StorageClass
          resource: storageclasses
          where: [{ field: metadata.name, operator: In, values: [gp3, io2, efs] }]

  # 7. Placement. The nodeSelector follows the namespace; a toleration needs one rule for each pool.
  - name: node-selector
    match: *pods
    setFields:
      fields: [{ field: 'spec.nodeSelector["example.com/pool"]', fromNamespace: 'metadata.labels["example.com/pool"]', overwrite: true }]
  - name: tolerate-gpu
    match: *pods
    namespaceSelector: { matchLabels: { example.com/pool: gpu } }
    setFields:
      fields: [{ field: spec.tolerations, append: [{ key: example.com/pool, value: gpu, effect: NoSchedule }] }]
  - name: tolerate-pci
    match: *pods
    namespaceSelector: { matchLabels: { example.com/pool: pci } }
    setFields:
      fields: [{ field: spec.tolerations, append: [{ key: example.com/pool, value: pci, effect: NoSchedule }] }]

  # 8. Frozen fields. Only here can the CI service account be exempt.
  - name: freeze-service-type
    match: [{ group: "", kind: Service, resource: services }]
    setOnce:
      fields: [spec.type]
      exemptUsers: &ci ["system:serviceaccount:ci:deployer"]
      message: A Service keeps its type.
  - name: freeze-ingress-class
    match: [{ group: networking.k8s.io, kind: Ingress, resource: ingresses }]
    setOnce:
      fields: [spec.ingressClassName, 'metadata.annotations["kubernetes.io/ingress.class"]']
      from: create
      exemptUsers: *ci
      message: An Ingress keeps its class.
