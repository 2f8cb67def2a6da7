# yaml-language-server: $schema=../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
presets: [best-practices]
cases:
  - name: takes a Deployment that follows the advice
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, labels: { app.kubernetes.io/name: shop } }
      spec:
        {
          template:
            {
              spec:
                {
                  containers:
                    [
                      {
                        name: web,
                        image: 'registry:5000/shop:1.2',
                        resources: &resources { requests: { cpu: 100m }, limits: { memory: 1Gi } },
                      },
                    ],
                },
            },
        }
    expect: { unchanged: true }

  - name: denies the tag latest
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, labels: { app.kubernetes.io/name: shop } }
      spec:
        { template: { spec: { containers: [{ name: web, image: 'shop:latest', resources: *resources }] } } }
    expect: { denied: must not match "*:latest" }

  - name: does not take a port for a tag
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, labels: { app.kubernetes.io/name: shop } }
      spec:
        {
          template:
            { spec: { containers: [{ name: web, image: 'registry:5000/shop', resources: *resources }] } },
        }
    expect: { denied: Give each image a version }

  - name: denies a container with no requests
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, labels: { app.kubernetes.io/name: shop } }
      spec: { template: { spec: { containers: [{ name: web, image: 'shop:1' }] } } }
    expect: { denied: resources.requests.cpu must be set }

  - name: denies a port of the node
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, labels: { app.kubernetes.io/name: shop } }
      spec:
        {
          template:
            {
              spec:
                {
                  containers:
                    [
                      {
                        name: web,
                        image: 'shop:1',
                        resources: *resources,
                        ports: [{ containerPort: 80, hostPort: 80 }],
                      },
                    ],
                },
            },
        }
    expect: { denied: Use a Service. }

  - name: denies a port with no readiness probe
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, labels: { app.kubernetes.io/name: shop } }
      spec:
        {
          template:
            {
              spec:
                {
                  containers:
                    [{ name: web, image: 'shop:1', resources: *resources, ports: [{ containerPort: 80 }] }],
                },
            },
        }
    expect: { denied: readinessProbe must be set }

  - name: denies a Deployment with no name label
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: shop, labels: { app: shop } }
      spec: { template: { spec: { containers: [{ name: web, image: 'shop:1', resources: *resources }] } } }
    expect: { denied: app.kubernetes.io/name }
