apiVersion: v1
kind: Namespace
metadata:
  name: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-usher
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - list
      - watch
  - apiGroups:
      - storage.gcp.crossplane.io
    resources:
      - bucketclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - storage.aws.crossplane.io
    resources:
      - s3bucketclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - storage.azure.crossplane.io
    resources:
      - accountclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - storage.azure.crossplane.io
    resources:
      - containerclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - cache.gcp.crossplane.io
    resources:
      - cloudmemorystoreinstanceclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - cache.aws.crossplane.io
    resources:
      - replicationgroupclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - cache.azure.crossplane.io
    resources:
      - redisclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - database.gcp.crossplane.io
    resources:
      - cloudsqlinstanceclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - database.aws.crossplane.io
    resources:
      - rdsinstanceclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - database.azure.crossplane.io
    resources:
      - sqlserverclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - compute.gcp.crossplane.io
    resources:
      - gkeclusterclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - compute.aws.crossplane.io
    resources:
      - eksclusterclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - compute.azure.crossplane.io
    resources:
      - aksclusterclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - mutatingwebhookconfigurations
    resourceNames:
      - zz-kube-usher
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - kube-usher
    verbs:
      - get
      - list
      - watch
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-usher
subjects:
  - kind: ServiceAccount
    name: kube-usher
    namespace: kube-usher
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-usher
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    resourceNames:
      - kube-usher-tls
    verbs:
      - get
      - list
      - watch
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-usher
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kube-usher
subjects:
  - kind: ServiceAccount
    name: kube-usher
    namespace: kube-usher
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-usher-rules
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    resourceNames:
      - kube-usher-rules
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-usher-rules
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kube-usher-rules
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-usher-rules
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
data:
  rules.yaml: |
    apiVersion: kube-usher.dev/v1alpha1
    kind: RuleSet
    rules:
      - name: binding-cluster-name
        match:
          - group: addons.cluster.x-k8s.io
            kind: ClusterResourceSetBinding
            resource: clusterresourcesetbindings
        fillFromOwner:
          field: spec.clusterName
          owner:
            group: cluster.x-k8s.io
            kind: Cluster
      - name: application-name
        match:
          - group: applicationconnector.kyma-project.io
            kind: Application
            resource: applications
        normalizeName:
          algorithm: compass
          format: label
          maxLength: 53
          suffixFrom: spec.compassMetadata.applicationId
      - name: bucket-class
        match:
          - group: storage.crossplane.io
            kind: Bucket
            resource: buckets
        selectClass:
          defaultSelector:
            matchLabels:
              default: "true"
          classes:
            - group: storage.gcp.crossplane.io
              kind: BucketClass
              resource: bucketclasses
            - group: storage.aws.crossplane.io
              kind: S3BucketClass
              resource: s3bucketclasses
            - group: storage.azure.crossplane.io
              kind: AccountClass
              resource: accountclasses
            - group: storage.azure.crossplane.io
              kind: ContainerClass
              resource: containerclasses
      - name: cache-class
        match:
          - group: cache.crossplane.io
            kind: RedisCluster
            resource: redisclusters
        selectClass:
          defaultSelector:
            matchLabels:
              default: "true"
          classes:
            - group: cache.gcp.crossplane.io
              kind: CloudMemorystoreInstanceClass
              resource: cloudmemorystoreinstanceclasses
            - group: cache.aws.crossplane.io
              kind: ReplicationGroupClass
              resource: replicationgroupclasses
            - group: cache.azure.crossplane.io
              kind: RedisClass
              resource: redisclasses
      - name: database-class
        match:
          - group: database.crossplane.io
            kind: MySQLInstance
            resource: mysqlinstances
          - group: database.crossplane.io
            kind: PostgreSQLInstance
            resource: postgresqlinstances
        selectClass:
          defaultSelector:
            matchLabels:
              default: "true"
          classes:
            - group: database.gcp.crossplane.io
              kind: CloudSQLInstanceClass
              resource: cloudsqlinstanceclasses
            - group: database.aws.crossplane.io
              kind: RDSInstanceClass
              resource: rdsinstanceclasses
            - group: database.azure.crossplane.io
              kind: SQLServerClass
              resource: sqlserverclasses
      - name: kubernetes-cluster-class
        match:
          - group: compute.crossplane.io
            kind: KubernetesCluster
            resource: kubernetesclusters
        selectClass:
          defaultSelector:
            matchLabels:
              default: "true"
          classes:
            - group: compute.gcp.crossplane.io
              kind: GKEClusterClass
              resource: gkeclusterclasses
            - group: compute.aws.crossplane.io
              kind: EKSClusterClass
              resource: eksclusterclasses
            - group: compute.azure.crossplane.io
              kind: AKSClusterClass
              resource: aksclusterclasses
      - name: application-id-label
        match:
          - group: applicationconnector.kyma-project.io
            kind: Application
            resource: applications
        copyToLabels:
          fields:
            - field: spec.compassMetadata.applicationId
              label: kube-usher.dev/application-id
      - name: cluster-name-label
        match:
          - group: addons.cluster.x-k8s.io
            kind: ClusterResourceSetBinding
            resource: clusterresourcesetbindings
          - group: cluster.x-k8s.io
            kind: Machine
            resource: machines
          - group: cluster.x-k8s.io
            kind: MachineSet
            resource: machinesets
          - group: cluster.x-k8s.io
            kind: MachineDeployment
            resource: machinedeployments
          - group: cluster.x-k8s.io
            kind: MachinePool
            resource: machinepools
          - group: cluster.x-k8s.io
            kind: MachineHealthCheck
            resource: machinehealthchecks
        copyToLabels:
          encoding: raw
          whenUnset: keep
          fields:
            - field: spec.clusterName
              label: cluster.x-k8s.io/cluster-name
      - name: cluster-service-class-labels
        match:
          - group: servicecatalog.k8s.io
            kind: ClusterServiceClass
            resource: clusterserviceclasses
        copyToLabels:
          prefix: service-catalog.k8s.io/
          fields:
            - spec.externalID
            - spec.externalName
            - spec.clusterServiceBrokerName
      - name: cluster-service-plan-labels
        match:
          - group: servicecatalog.k8s.io
            kind: ClusterServicePlan
            resource: clusterserviceplans
        copyToLabels:
          prefix: service-catalog.k8s.io/
          fields:
            - spec.externalID
            - spec.externalName
            - spec.clusterServiceBrokerName
            - spec.clusterServiceClassRef.name
      - name: service-class-labels
        match:
          - group: servicecatalog.k8s.io
            kind: ServiceClass
            resource: serviceclasses
        copyToLabels:
          prefix: service-catalog.k8s.io/
          fields:
            - spec.externalID
            - spec.externalName
            - spec.serviceBrokerName
      - name: service-instance-labels
        match:
          - group: servicecatalog.k8s.io
            kind: ServiceInstance
            resource: serviceinstances
        copyToLabels:
          prefix: service-catalog.k8s.io/
          fields:
            - spec.serviceClassRef.name
            - spec.servicePlanRef.name
            - spec.clusterServiceClassRef.name
            - spec.clusterServicePlanRef.name
      - name: service-plan-labels
        match:
          - group: servicecatalog.k8s.io
            kind: ServicePlan
            resource: serviceplans
        copyToLabels:
          prefix: service-catalog.k8s.io/
          fields:
            - spec.externalID
            - spec.externalName
            - spec.serviceBrokerName
            - spec.serviceClassRef.name
      - name: cluster-name-immutable
        match:
          - group: addons.cluster.x-k8s.io
            kind: ClusterResourceSetBinding
            resource: clusterresourcesetbindings
          - group: cluster.x-k8s.io
            kind: Machine
            resource: machines
          - group: cluster.x-k8s.io
            kind: MachineSet
            resource: machinesets
          - group: cluster.x-k8s.io
            kind: MachineDeployment
            resource: machinedeployments
          - group: cluster.x-k8s.io
            kind: MachinePool
            resource: machinepools
          - group: cluster.x-k8s.io
            kind: MachineHealthCheck
            resource: machinehealthchecks
        setOnce:
          fields:
            - spec.clusterName
---
apiVersion: v1
kind: Secret
metadata:
  name: kube-usher-tls
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  name: kube-usher
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
spec:
  selector:
    app.kubernetes.io/name: kube-usher
  ports:
    - name: webhook
      port: 8443
      targetPort: webhook
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-usher
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: kube-usher
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kube-usher
      annotations:
        kube-usher.dev/rules-hash: ebee8a4ad93a7ac82687c5c4c9bcc9e48885fbfe927d74b3f28d36b2d280068e
    spec:
      serviceAccountName: kube-usher
      dnsPolicy: ClusterFirst
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: kube-usher
          image: kube-usher:0.1.0
          resources:
            requests:
              cpu: 100m
              memory: 192Mi
            limits:
              memory: 512Mi
          args:
            - serve
            - --rules=/etc/kube-usher/rules.yaml
            - "--host=::"
            - --port=8443
            - --metrics-port=8080
            - --cert-secret=kube-usher/kube-usher-tls
            - --cluster
          ports:
            - name: webhook
              containerPort: 8443
            - name: metrics
              containerPort: 8080
          startupProbe:
            httpGet:
              path: /healthz
              port: metrics
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet:
              path: /readyz
              port: metrics
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          volumeMounts:
            - name: config
              mountPath: /etc/kube-usher
              readOnly: true
      volumes:
        - name: config
          configMap:
            name: kube-usher-rules
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: kube-usher
          matchLabelKeys:
            - pod-template-hash
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-usher
  namespace: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: kube-usher
