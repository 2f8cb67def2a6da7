# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
objects: [objects.yaml]
cases:
  - name: picks a StorageClass by the namespace's selector
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, namespace: shop}
    expect:
      fields:
        spec.storageClassName: fast

  - name: picks an IngressClass by the namespace's selector
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: wiki}
    expect:
      fields:
        spec.ingressClassName: office

  - name: denies fast disks outside gold namespaces
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, namespace: wiki}
      spec: {storageClassName: fast}
    expect: {denied: not allowed in this namespace}

  - name: denies the public IngressClass there too
    object:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web, namespace: wiki}
      spec: {ingressClassName: edge}
    expect: {denied: not allowed in this namespace}

  - name: keeps the choice of no class
    object:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, namespace: shop}
      spec: {storageClassName: ""}
    expect: {unchanged: true}
