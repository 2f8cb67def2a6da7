# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
objects:
  - objects.yaml
  - {apiVersion: v1, kind: Namespace, metadata: {name: vendor}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: training, labels: {example.com/pool: gpu}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: cards, labels: {example.com/pool: pci}}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: gp3}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: legacy}}
cases:
  - name: hardens, mirrors and labels a Deployment
    object: input.yaml
    expect:
      fields:
        metadata.annotations["example.com/old"]: null
        metadata.labels.cost-center: "4711"
        spec.template.metadata.labels.team: shop
        spec.template.spec.imagePullSecrets: [{name: mirror-pull}]
        spec.template.spec.containers[0].image: mirror.example.com/hub/library/nginx:1.27
        spec.template.spec.containers[0].securityContext.privileged: false
        spec.template.spec.containers[0].resources: null

  - name: does not harden what the CI account writes
    object: input.yaml
    user: system:serviceaccount:ci:deployer
    expect:
      fields:
        spec.template.spec.containers[0].securityContext: null

  - name: does not harden the vendor's agent
    object:
      apiVersion: v1
      kind: Pod
      metadata: {generateName: vendor-agent-, namespace: vendor}
      spec: &privileged
        containers: [{name: agent, image: vendor.example.com/agent:3, securityContext: {privileged: true}}]
    expect:
      fields:
        spec.containers[0].securityContext: {privileged: true}

  - name: gives a Pod requests, and its namespace's pool
    object: {apiVersion: v1, kind: Pod, metadata: {name: train, namespace: training}, spec: *privileged}
    expect:
      fields:
        spec.containers[0].securityContext.privileged: false
        spec.containers[0].resources.requests: {cpu: 100m, memory: 128Mi}
        spec.nodeSelector: {example.com/pool: gpu}
        spec.tolerations[0].value: gpu

  - name: tolerates the other pool
    object: {apiVersion: v1, kind: Pod, metadata: {name: pay, namespace: cards}, spec: *privileged}
    expect:
      fields:
        spec.tolerations[0].value: pci

  - name: denies a workload with no owner
    object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}}
    expect:
      denied: metadata.labels.owner must be set and not empty

  - name: denies another StorageClass
    object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}, spec: {storageClassName: legacy}}
    expect: {denied: true}

  - name: keeps a Service's type
    old: {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {type: ClusterIP}}
    object: {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {type: LoadBalancer}}
    expect: {denied: A Service keeps its type.}

  - name: keeps an Ingress's class
    old: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop}, spec: {}}
    object: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop}, spec: {ingressClassName: public}}
    expect: {denied: An Ingress keeps its class.}
