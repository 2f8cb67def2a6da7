# Denies workloads that go against Kubernetes' own advice on configuration, images, resources and labels. Each rule links its page.
# Copy it and add `mode: warn` to see first what it would deny.
#
# The advice against Pods with no controller is left out, since it would deny `kubectl run` and `kubectl debug node`.
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: { name: best-practices }
rules:
  - name: pinned-images
    description: See https://kubernetes.io/docs/concepts/containers/images/
    match: [workloads]
    require:
      message: Give each image a version or a digest, so that you can tell what runs and roll it back.
      fields:
        # Not $container: `kubectl debug --image=busybox` should work.
        - { field: '$pod.spec.containers[*].image', operator: Matches, values: ['*:*'] }
        - { field: '$pod.spec.containers[*].image', operator: NotMatches, values: ['*:latest'] }
        - { field: '$pod.spec.initContainers[*].image', operator: Matches, values: ['*:*'] }
        - { field: '$pod.spec.initContainers[*].image', operator: NotMatches, values: ['*:latest'] }
        # In registry:5000/shop the colon is the port's.
        - field: $container.image
          operator: Matches
          values: ['*/*:*']
          when: [{ field: $container.image, operator: Matches, values: ['*:*/*'] }]

  - name: resource-requests
    description: See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
    match: [workloads]
    require:
      message: The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too.
      fields:
        - field: $container.resources.requests.cpu
          operator: Exists
          when:
            - { field: $container.resources.limits.cpu, operator: DoesNotExist }
            - { field: $pod.spec.resources, operator: DoesNotExist }
        - field: $container.resources.requests.memory
          operator: Exists
          when:
            - { field: $container.resources.limits.memory, operator: DoesNotExist }
            - { field: $pod.spec.resources, operator: DoesNotExist }

  # A DaemonSet has one Pod on each node anyway, so it may use that node's ports.
  - name: no-host-ports
    description: See https://kubernetes.io/docs/concepts/configuration/overview/
    match: [deployments, statefulsets, jobs, cronjobs]
    require:
      message: A port of the node limits where a Pod can run. Use a Service.
      fields:
        - { field: $pod.spec.hostNetwork, operator: NotIn, values: [true] }
        - { field: '$container.ports[*].hostPort', operator: In, values: [0], optional: true }

  - name: readiness-probes
    description: See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/
    match: [deployments, statefulsets]
    require:
      message: Without one, a container gets traffic as soon as it has started.
      fields:
        - field: '$pod.spec.containers[*].readinessProbe'
          operator: Exists
          when: [{ field: '$pod.spec.containers[*].ports[*]', operator: Exists }]

  - name: recommended-labels
    description: See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/
    match: [deployments, statefulsets, daemonsets, cronjobs]
    require:
      fields:
        - { field: 'metadata.labels["app.kubernetes.io/name"]', operator: Matches, values: ['?*'] }
