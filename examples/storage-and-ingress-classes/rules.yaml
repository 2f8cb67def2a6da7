# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: storage-and-ingress-classes}
rules:
  - name: storage-class
    match:
      - {group: "", kind: PersistentVolumeClaim, resource: persistentvolumeclaims}
    selectClass:
      # A claim's own spec.selector picks volumes, not classes, so an annotation stands in.
      selectorField: metadata.annotations["example.com/storage-selector"]
      refField: spec.storageClassName
      refFormat: name
      skipIfSet: [spec.volumeName]
      namespaceAnnotation: example.com/storage-selector
      classes:
        - {group: storage.k8s.io, kind: StorageClass, resource: storageclasses}
      restrict: true
  - name: ingress-class
    match:
      - {group: networking.k8s.io, kind: Ingress, resource: ingresses}
    selectClass:
      selectorField: false
      refField: spec.ingressClassName
      refFormat: name
      skipIfSet: []
      namespaceAnnotation: example.com/ingress-selector
      classes:
        - {group: networking.k8s.io, kind: IngressClass, resource: ingressclasses}
      restrict: true
