# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: fills the field, and keeps the owner for now
    object: input.yaml
    expect:
      fields:
        spec.clusterName: prod
        metadata.ownerReferences[kind=Cluster].name: prod

  - name: drops that owner alone once the field is stored
    old: output.yaml
    object: output.yaml
    expect:
      fields:
        metadata.ownerReferences[kind=Cluster]: null
        metadata.ownerReferences[kind=ClusterResourceSet].name: cni

  - name: denies a change of cluster
    old: output.yaml
    object:
      apiVersion: addons.cluster.x-k8s.io/v1beta1
      kind: ClusterResourceSetBinding
      metadata: {name: addons}
      spec: {clusterName: staging}
    expect: {denied: field is immutable}

  - name: leaves a binding with no owner alone
    object:
      apiVersion: addons.cluster.x-k8s.io/v1beta1
      kind: ClusterResourceSetBinding
      metadata: {name: addons}
    expect: {unchanged: true}
