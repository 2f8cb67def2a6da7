# yaml-language-server: $schema=../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
presets: [crossplane]
objects:
  - { apiVersion: v1, kind: Namespace, metadata: { name: blog } }
  - apiVersion: v1
    kind: Namespace
    metadata: { name: shop, annotations: { kube-usher.dev/default-class-selector: tier=gold } }
  - apiVersion: database.gcp.crossplane.io/v1beta1
    kind: CloudSQLInstanceClass
    metadata: { name: standard, labels: { default: 'true' } }
  - apiVersion: database.aws.crossplane.io/v1beta1
    kind: RDSInstanceClass
    metadata: { name: gold, labels: { tier: gold } }
  - apiVersion: cache.azure.crossplane.io/v1beta1
    kind: RedisClass
    metadata: { name: cache, labels: { default: 'true' } }
  - apiVersion: compute.gcp.crossplane.io/v1beta1
    kind: GKEClusterClass
    metadata: { name: gke, labels: { default: 'true' } }
  - apiVersion: storage.aws.crossplane.io/v1beta1
    kind: S3BucketClass
    metadata: { name: s3, labels: { default: 'true' } }
cases:
  - name: gives a database the default selector, and its class
    object:
      apiVersion: database.crossplane.io/v1alpha1
      kind: MySQLInstance
      metadata: { name: db, namespace: blog }
    expect:
      fields:
        spec.classSelector.matchLabels: { default: 'true' }
        spec.classRef.name: standard

  - name: prefers the namespace's selector
    object:
      apiVersion: database.crossplane.io/v1alpha1
      kind: PostgreSQLInstance
      metadata: { name: db, namespace: shop }
    expect:
      fields:
        spec.classRef.kind: RDSInstanceClass
        spec.classRef.name: gold

  - name: picks a class for a RedisCluster
    object:
      apiVersion: cache.crossplane.io/v1alpha1
      kind: RedisCluster
      metadata: { name: a, namespace: blog }
    expect:
      fields:
        spec.classRef.name: cache

  - name: picks a class for a KubernetesCluster
    object:
      apiVersion: compute.crossplane.io/v1alpha1
      kind: KubernetesCluster
      metadata: { name: a, namespace: blog }
    expect:
      fields:
        spec.classRef.name: gke

  - name: picks a class for a Bucket
    object:
      apiVersion: storage.crossplane.io/v1alpha1
      kind: Bucket
      metadata: { name: a, namespace: blog }
    expect:
      fields:
        spec.classRef.name: s3

  - name: leaves a claim that names its class alone
    object:
      apiVersion: database.crossplane.io/v1alpha1
      kind: MySQLInstance
      metadata: { name: db, namespace: shop }
      spec: { classRef: { name: mine } }
    expect: { unchanged: true }
