# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: denies another service account
    old:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {serviceAccountName: web}}}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {serviceAccountName: admin}}}
    user: dev
    expect: {denied: serviceAccountName}

  - name: denies a first service account
    old:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {serviceAccountName: admin}}}
    expect: {denied: serviceAccountName}

  - name: lets the exempt user change it
    old:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {serviceAccountName: web}}}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {serviceAccountName: admin}}}
    user: platform-admin
    expect: {unchanged: true}

  - name: denies another Argo CD project
    old:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop}
      spec: {project: shop}
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop}
      spec: {project: default}
    expect: {denied: spec.project}

  - name: denies a change to a pinned spec
    old:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger, labels: {example.com/pinned: "true"}}
      spec: {replicas: 1}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger, labels: {example.com/pinned: "true"}}
      spec: {replicas: 1, paused: true}
    expect: {denied: spec.paused}

  - name: lets a pinned Deployment scale
    old:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger, labels: {example.com/pinned: "true"}}
      spec: {replicas: 1}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger, labels: {example.com/pinned: "true"}}
      spec: {replicas: 3}
    expect: {unchanged: true}

  - name: denies removing the pin
    old:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger, labels: {example.com/pinned: "true"}}
      spec: {replicas: 1}
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger}
      spec: {replicas: 1}
    expect: {denied: metadata.labels}
