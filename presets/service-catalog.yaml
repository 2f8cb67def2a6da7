# Makes Service Catalog's classes, plans and instances selectable by the fields that link them:
#   kubectl get clusterserviceplans -l service-catalog.k8s.io/spec.clusterServiceBrokerName=helm-broker
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: { name: service-catalog }
rules:
  - name: cluster-service-class-labels
    match:
      - { group: servicecatalog.k8s.io, kind: ClusterServiceClass, resource: clusterserviceclasses }
    copyToLabels:
      prefix: service-catalog.k8s.io/
      fields:
        - spec.externalID
        - spec.externalName
        - spec.clusterServiceBrokerName

  - name: cluster-service-plan-labels
    match:
      - { group: servicecatalog.k8s.io, kind: ClusterServicePlan, resource: clusterserviceplans }
    copyToLabels:
      prefix: service-catalog.k8s.io/
      fields:
        - spec.externalID
        - spec.externalName
        - spec.clusterServiceBrokerName
        - spec.clusterServiceClassRef.name

  - name: service-class-labels
    match:
      - { group: servicecatalog.k8s.io, kind: ServiceClass, resource: serviceclasses }
    copyToLabels:
      prefix: service-catalog.k8s.io/
      fields:
        - spec.externalID
        - spec.externalName
        - spec.serviceBrokerName

  - name: service-plan-labels
    match:
      - { group: servicecatalog.k8s.io, kind: ServicePlan, resource: serviceplans }
    copyToLabels:
      prefix: service-catalog.k8s.io/
      fields:
        - spec.externalID
        - spec.externalName
        - spec.serviceBrokerName
        - spec.serviceClassRef.name

  - name: service-instance-labels
    match:
      - { group: servicecatalog.k8s.io, kind: ServiceInstance, resource: serviceinstances }
    copyToLabels:
      prefix: service-catalog.k8s.io/
      fields:
        - spec.serviceClassRef.name
        - spec.servicePlanRef.name
        - spec.clusterServiceClassRef.name
        - spec.clusterServicePlanRef.name
