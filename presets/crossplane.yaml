# Gives a Crossplane claim that names no class a selector, and a reference to the best class for it.
# It is for the claim and class APIs that Crossplane removed in 2020.
# A namespace sets its own default with the annotation kube-usher.dev/default-class-selector: a=b,c=d
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: { name: crossplane }
rules:
  - name: database-class
    match:
      - { group: database.crossplane.io, kind: MySQLInstance, resource: mysqlinstances }
      - { group: database.crossplane.io, kind: PostgreSQLInstance, resource: postgresqlinstances }
    selectClass:
      defaultSelector: { matchLabels: { default: 'true' } }
      classes:
        - {
            group: database.gcp.crossplane.io,
            kind: CloudSQLInstanceClass,
            resource: cloudsqlinstanceclasses,
          }
        - { group: database.aws.crossplane.io, kind: RDSInstanceClass, resource: rdsinstanceclasses }
        - { group: database.azure.crossplane.io, kind: SQLServerClass, resource: sqlserverclasses }

  - name: cache-class
    match:
      - { group: cache.crossplane.io, kind: RedisCluster, resource: redisclusters }
    selectClass:
      defaultSelector: { matchLabels: { default: 'true' } }
      classes:
        - {
            group: cache.gcp.crossplane.io,
            kind: CloudMemorystoreInstanceClass,
            resource: cloudmemorystoreinstanceclasses,
          }
        - { group: cache.aws.crossplane.io, kind: ReplicationGroupClass, resource: replicationgroupclasses }
        - { group: cache.azure.crossplane.io, kind: RedisClass, resource: redisclasses }

  - name: kubernetes-cluster-class
    match:
      - { group: compute.crossplane.io, kind: KubernetesCluster, resource: kubernetesclusters }
    selectClass:
      defaultSelector: { matchLabels: { default: 'true' } }
      classes:
        - { group: compute.gcp.crossplane.io, kind: GKEClusterClass, resource: gkeclusterclasses }
        - { group: compute.aws.crossplane.io, kind: EKSClusterClass, resource: eksclusterclasses }
        - { group: compute.azure.crossplane.io, kind: AKSClusterClass, resource: aksclusterclasses }

  - name: bucket-class
    match:
      - { group: storage.crossplane.io, kind: Bucket, resource: buckets }
    selectClass:
      defaultSelector: { matchLabels: { default: 'true' } }
      classes:
        - { group: storage.gcp.crossplane.io, kind: BucketClass, resource: bucketclasses }
        - { group: storage.aws.crossplane.io, kind: S3BucketClass, resource: s3bucketclasses }
        - { group: storage.azure.crossplane.io, kind: AccountClass, resource: accountclasses }
        - { group: storage.azure.crossplane.io, kind: ContainerClass, resource: containerclasses }
