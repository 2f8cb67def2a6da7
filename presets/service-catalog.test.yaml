# yaml-language-server: $schema=../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
presets: [service-catalog]
cases:
  - name: labels a cluster class
    object:
      apiVersion: servicecatalog.k8s.io/v1beta1
      kind: ClusterServiceClass
      metadata: { name: c }
      spec: { externalID: a60, externalName: redis, clusterServiceBrokerName: helm }
    expect:
      fields:
        metadata.labels["service-catalog.k8s.io/spec.externalID"]: a60
        metadata.labels["service-catalog.k8s.io/spec.externalName"]: redis
        metadata.labels["service-catalog.k8s.io/spec.clusterServiceBrokerName"]: helm

  - name: labels a cluster plan, and hashes what cannot be a label
    object:
      apiVersion: servicecatalog.k8s.io/v1beta1
      kind: ClusterServicePlan
      metadata: { name: p }
      spec: { externalName: Small (1 GB), clusterServiceClassRef: { name: redis } }
    expect:
      fields:
        metadata.labels["service-catalog.k8s.io/spec.externalName"]: Small-1-GB-c87ebd60fbdb7dfe
        metadata.labels["service-catalog.k8s.io/spec.clusterServiceClassRef.name"]: redis

  - name: labels a class
    object:
      apiVersion: servicecatalog.k8s.io/v1beta1
      kind: ServiceClass
      metadata: { name: c, namespace: shop }
      spec: { serviceBrokerName: helm }
    expect:
      fields:
        metadata.labels["service-catalog.k8s.io/spec.serviceBrokerName"]: helm
        metadata.labels["service-catalog.k8s.io/spec.externalID"]: null

  - name: labels a plan
    object:
      apiVersion: servicecatalog.k8s.io/v1beta1
      kind: ServicePlan
      metadata: { name: p, namespace: shop }
      spec: { serviceClassRef: { name: redis } }
    expect:
      fields:
        metadata.labels["service-catalog.k8s.io/spec.serviceClassRef.name"]: redis

  - name: corrects an instance's label
    object:
      apiVersion: servicecatalog.k8s.io/v1beta1
      kind: ServiceInstance
      metadata: { name: i, labels: { service-catalog.k8s.io/spec.servicePlanRef.name: old } }
      spec: { servicePlanRef: { name: small } }
    expect:
      fields:
        metadata.labels["service-catalog.k8s.io/spec.servicePlanRef.name"]: small

  - name: leaves an instance that names no plan alone
    object:
      apiVersion: servicecatalog.k8s.io/v1beta1
      kind: ServiceInstance
      metadata: { name: i, namespace: shop }
    expect: { unchanged: true }
