apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronjobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - cronjobs
          - cronjobs/status
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: no_host_ports_hostNetwork
      expression: |-
        [object.spec.jobTemplate.spec.template.spec.?hostNetwork == optional.of(true)
        ? [[
            dyn(["spec.jobTemplate.spec.template.spec.hostNetwork must not be true"]),
            dyn(object.spec.jobTemplate.spec.template.spec.?hostNetwork.orValue(dyn(null)))]]
        : []]
    - name: no_host_ports_containers
      expression: |-
        (object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : [])
          .map(container,
            {"place": dyn("spec.jobTemplate.spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.jobTemplate.spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_hostPort
      expression: |-
        variables.no_host_ports_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_violations
      expression: (dyn(variables.no_host_ports_hostNetwork) + dyn(variables.no_host_ports_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_hostNetwork
      expression: |-
        [oldObject.?spec.?jobTemplate.?spec.?template.?spec.?hostNetwork == optional.of(true)
        ? [[
            dyn(["spec.jobTemplate.spec.template.spec.hostNetwork must not be true"]),
            dyn(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?hostNetwork.orValue(dyn(null)))]]
        : []]
    - name: no_host_ports_old_containers
      expression: |-
        (oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.jobTemplate.spec.template.spec.containers : [])
          .map(container,
            {"place": dyn("spec.jobTemplate.spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.jobTemplate.spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_old_hostPort
      expression: |-
        variables.no_host_ports_old_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_old_violations
      expression: (dyn(variables.no_host_ports_old_hostNetwork) + dyn(variables.no_host_ports_old_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_ones
      expression: "oldObject != null ? variables.no_host_ports_old_violations : []"
    - name: no_host_ports_too_large
      expression: |-
        size(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) > 100 ||
        size(object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])) > 100 ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000 ||
        (oldObject != null &&
         (size(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null
          ? oldObject.spec.jobTemplate.spec.template.spec.containers : []) >
          100 ||
          size(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000))
    - name: pinned_images_image
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : [])
            .map(container,
              !container.?image.orValue("").contains(":"),
              [
                dyn([dyn("spec.jobTemplate.spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
                dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_2
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : [])
            .map(container,
              container.?image.orValue("").endsWith(":latest"),
              [
                dyn([
                  dyn("spec.jobTemplate.spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")),
                  dyn("].image must not match \"*:latest\"")]),
                dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_3
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([
                dyn("spec.jobTemplate.spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")),
                dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_4
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([
                dyn("spec.jobTemplate.spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")),
                dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_5
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
            [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_violations
      expression: |-
        (dyn(variables.pinned_images_image) +
         dyn(variables.pinned_images_image_2) +
         dyn(variables.pinned_images_image_3) +
         dyn(variables.pinned_images_image_4) +
         dyn(variables.pinned_images_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_image
      expression: |-
        [(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null
         ? oldObject.spec.jobTemplate.spec.template.spec.containers : []).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.jobTemplate.spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_2
      expression: |-
        [(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null
         ? oldObject.spec.jobTemplate.spec.template.spec.containers : []).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([
              dyn("spec.jobTemplate.spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")),
              dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_3
      expression: |-
        [oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([
              dyn("spec.jobTemplate.spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")),
              dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_4
      expression: |-
        [oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([
              dyn("spec.jobTemplate.spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")),
              dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_5
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
          [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_violations
      expression: |-
        (dyn(variables.pinned_images_old_image) +
         dyn(variables.pinned_images_old_image_2) +
         dyn(variables.pinned_images_old_image_3) +
         dyn(variables.pinned_images_old_image_4) +
         dyn(variables.pinned_images_old_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_ones
      expression: "oldObject != null ? variables.pinned_images_old_violations : []"
    - name: pinned_images_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) > 100 ||
        (object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : [])
          .exists(container,
            size(container.?image.orValue("")) > 1024) ||
        size(object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])) > 100 ||
        object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.exists(each, size(each.container.?image.orValue("")) > 1024) ||
        (oldObject != null &&
         (size(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null
          ? oldObject.spec.jobTemplate.spec.template.spec.containers : []) >
          100 ||
          (oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null
           ? oldObject.spec.jobTemplate.spec.template.spec.containers : []).exists(container,
            size(container.?image.orValue("")) > 1024) ||
          size(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.exists(each, size(each.container.?image.orValue("")) > 1024)))
    - name: recommended_labels_app_kubernetes_io_name
      expression: |-
        [object.metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(object.metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_violations
      expression: dyn(variables.recommended_labels_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_app_kubernetes_io_name
      expression: |-
        [oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_old_violations
      expression: dyn(variables.recommended_labels_old_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_ones
      expression: "oldObject != null ? variables.recommended_labels_old_violations : []"
    - name: resource_requests_cpu
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
            !object.spec.jobTemplate.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
        : []
    - name: resource_requests_memory
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
            !object.spec.jobTemplate.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
        : []
    - name: resource_requests_violations
      expression: (dyn(variables.resource_requests_cpu) + dyn(variables.resource_requests_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_cpu
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
          !oldObject.?spec.?jobTemplate.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
    - name: resource_requests_old_memory
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
          !oldObject.?spec.?jobTemplate.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
    - name: resource_requests_old_violations
      expression: (dyn(variables.resource_requests_old_cpu) + dyn(variables.resource_requests_old_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_ones
      expression: "oldObject != null ? variables.resource_requests_old_violations : []"
    - name: resource_requests_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(variables.no_host_ports_containers) > 100 ||
        size(object.spec.jobTemplate.spec.template.spec.?containers.orValue(null) != null ? object.spec.jobTemplate.spec.template.spec.containers : []) > 100 ||
        size(object.spec.jobTemplate.spec.template.spec.?initContainers.orValue([])) > 100 ||
        (oldObject != null &&
         (size(variables.no_host_ports_old_containers) > 100 ||
          size(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?containers.orValue(null) != null
          ? oldObject.spec.jobTemplate.spec.template.spec.containers : []) >
          100 ||
          size(oldObject.?spec.?jobTemplate.?spec.?template.?spec.?initContainers.orValue([])) > 100))
    - name: no_host_ports
      expression: |-
        // no-host-ports
        variables.no_host_ports_too_large
        ? (oldObject != null &&
           [
             object.spec.jobTemplate.spec.template.spec.?hostNetwork, object.spec.jobTemplate.spec.template.spec.?containers,
             object.spec.jobTemplate.spec.template.spec.?initContainers] ==
           [
             oldObject.spec.jobTemplate.spec.template.spec.?hostNetwork, oldObject.spec.jobTemplate.spec.template.spec.?containers,
             oldObject.spec.jobTemplate.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule no-host-ports: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/overview/)"})
        : size(variables.no_host_ports_violations) <= 0 || [variables.no_host_ports_violations] == [variables.no_host_ports_old_ones]
          ? {}
          : size(variables.no_host_ports_old_ones) > 0
            ? (size(variables.no_host_ports_violations) > 20 ||
               variables.no_host_ports_violations.exists(group, size(group) > 20) ||
               size(variables.no_host_ports_old_ones) > 20 ||
               variables.no_host_ports_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule no-host-ports: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
               : [variables.no_host_ports_violations.map(group,
                   group.filter(violation, !variables.no_host_ports_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule no-host-ports: " +
                     dyn(added[0][0][0]).join() +
                     ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
                   : {})[0])
            : {"Forbidden": "rule no-host-ports: " +
              dyn(variables.no_host_ports_violations[0][0][0]).join() +
              ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
    - name: pinned_images
      expression: |-
        // pinned-images
        variables.pinned_images_too_large
        ? (oldObject != null &&
           [object.spec.jobTemplate.spec.template.spec.?containers, object.spec.jobTemplate.spec.template.spec.?initContainers] ==
           [oldObject.spec.jobTemplate.spec.template.spec.?containers, oldObject.spec.jobTemplate.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule pinned-images: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/containers/images/)"})
        : size(variables.pinned_images_violations) <= 0 || [variables.pinned_images_violations] == [variables.pinned_images_old_ones]
          ? {}
          : size(variables.pinned_images_old_ones) > 0
            ? (size(variables.pinned_images_violations) > 20 ||
               variables.pinned_images_violations.exists(group, size(group) > 20) ||
               size(variables.pinned_images_old_ones) > 20 ||
               variables.pinned_images_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule pinned-images: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/containers/images/)"}
               : [variables.pinned_images_violations.map(group,
                   group.filter(violation, !variables.pinned_images_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule pinned-images: " +
                     dyn(added[0][0][0]).join() +
                     ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
                   : {})[0])
            : {"Forbidden": "rule pinned-images: " +
              dyn(variables.pinned_images_violations[0][0][0]).join() +
              ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
    - name: recommended_labels
      expression: |-
        // recommended-labels
        size(variables.recommended_labels_violations) <= 0 || [variables.recommended_labels_violations] == [variables.recommended_labels_old_ones]
        ? {}
        : size(variables.recommended_labels_old_ones) > 0
          ? (size(variables.recommended_labels_violations) > 20 ||
             variables.recommended_labels_violations.exists(group, size(group) > 20) ||
             size(variables.recommended_labels_old_ones) > 20 ||
             variables.recommended_labels_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule recommended-labels: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
             : [variables.recommended_labels_violations.map(group,
                 group.filter(violation, !variables.recommended_labels_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule recommended-labels: " +
                   dyn(added[0][0][0]).join() +
                   " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
                 : {})[0])
          : {"Forbidden": "rule recommended-labels: " +
            dyn(variables.recommended_labels_violations[0][0][0]).join() +
            " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
    - name: resource_requests
      expression: |-
        // resource-requests
        variables.resource_requests_too_large
        ? (oldObject != null &&
           [
             object.spec.jobTemplate.spec.template.spec.?containers, object.spec.jobTemplate.spec.template.spec.?resources,
             object.spec.jobTemplate.spec.template.spec.?initContainers] ==
           [
             oldObject.spec.jobTemplate.spec.template.spec.?containers, oldObject.spec.jobTemplate.spec.template.spec.?resources,
             oldObject.spec.jobTemplate.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule resource-requests: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"})
        : size(variables.resource_requests_violations) <= 0 || [variables.resource_requests_violations] == [variables.resource_requests_old_ones]
          ? {}
          : size(variables.resource_requests_old_ones) > 0
            ? (size(variables.resource_requests_violations) > 20 ||
               variables.resource_requests_violations.exists(group, size(group) > 20) ||
               size(variables.resource_requests_old_ones) > 20 ||
               variables.resource_requests_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule resource-requests: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
               : [variables.resource_requests_violations.map(group,
                   group.filter(violation, !variables.resource_requests_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule resource-requests: " +
                     dyn(added[0][0][0]).join() +
                     ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
                   : {})[0])
            : {"Forbidden": "rule resource-requests: " +
              dyn(variables.resource_requests_violations[0][0][0]).join() +
              ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
    - name: denials
      expression: dyn([variables.no_host_ports]) + dyn([variables.pinned_images]) + dyn([variables.recommended_labels]) + dyn([variables.resource_requests])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronjobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: cronjobs.batch.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: daemonsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - daemonsets
          - daemonsets/status
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: pinned_images_image
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_2
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_3
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_4
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_containers
      expression: |-
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.template.spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: pinned_images_image_5
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.pinned_images_containers.map(each,
            !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
            [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_violations
      expression: |-
        (dyn(variables.pinned_images_image) +
         dyn(variables.pinned_images_image_2) +
         dyn(variables.pinned_images_image_3) +
         dyn(variables.pinned_images_image_4) +
         dyn(variables.pinned_images_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_image
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_2
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_3
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_4
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_containers
      expression: |-
        (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: pinned_images_old_image_5
      expression: |-
        [variables.pinned_images_old_containers.map(each,
          !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
          [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_violations
      expression: |-
        (dyn(variables.pinned_images_old_image) +
         dyn(variables.pinned_images_old_image_2) +
         dyn(variables.pinned_images_old_image_3) +
         dyn(variables.pinned_images_old_image_4) +
         dyn(variables.pinned_images_old_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_ones
      expression: "oldObject != null ? variables.pinned_images_old_violations : []"
    - name: pinned_images_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).exists(container,
          size(container.?image.orValue("")) > 1024) ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        object.spec.template.spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
        size(variables.pinned_images_containers) > 100 ||
        variables.pinned_images_containers.exists(each, size(each.container.?image.orValue("")) > 1024) ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).exists(container,
            size(container.?image.orValue("")) > 1024) ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          oldObject.?spec.?template.?spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
          size(variables.pinned_images_old_containers) > 100 ||
          variables.pinned_images_old_containers.exists(each, size(each.container.?image.orValue("")) > 1024)))
    - name: recommended_labels_app_kubernetes_io_name
      expression: |-
        [object.metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(object.metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_violations
      expression: dyn(variables.recommended_labels_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_app_kubernetes_io_name
      expression: |-
        [oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_old_violations
      expression: dyn(variables.recommended_labels_old_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_ones
      expression: "oldObject != null ? variables.recommended_labels_old_violations : []"
    - name: resource_requests_cpu
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.pinned_images_containers.map(each,
            !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
        : []
    - name: resource_requests_memory
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.pinned_images_containers.map(each,
            !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
        : []
    - name: resource_requests_violations
      expression: (dyn(variables.resource_requests_cpu) + dyn(variables.resource_requests_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_cpu
      expression: |-
        [variables.pinned_images_old_containers.map(each,
          !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
    - name: resource_requests_old_memory
      expression: |-
        [variables.pinned_images_old_containers.map(each,
          !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
    - name: resource_requests_old_violations
      expression: (dyn(variables.resource_requests_old_cpu) + dyn(variables.resource_requests_old_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_ones
      expression: "oldObject != null ? variables.resource_requests_old_violations : []"
    - name: resource_requests_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(variables.pinned_images_containers) > 100 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        (oldObject != null &&
         (size(variables.pinned_images_old_containers) > 100 ||
          size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100))
    - name: pinned_images
      expression: |-
        // pinned-images
        variables.pinned_images_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule pinned-images: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/containers/images/)"})
        : size(variables.pinned_images_violations) <= 0 || [variables.pinned_images_violations] == [variables.pinned_images_old_ones]
          ? {}
          : size(variables.pinned_images_old_ones) > 0
            ? (size(variables.pinned_images_violations) > 20 ||
               variables.pinned_images_violations.exists(group, size(group) > 20) ||
               size(variables.pinned_images_old_ones) > 20 ||
               variables.pinned_images_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule pinned-images: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/containers/images/)"}
               : [variables.pinned_images_violations.map(group,
                   group.filter(violation, !variables.pinned_images_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule pinned-images: " +
                     dyn(added[0][0][0]).join() +
                     ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
                   : {})[0])
            : {"Forbidden": "rule pinned-images: " +
              dyn(variables.pinned_images_violations[0][0][0]).join() +
              ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
    - name: recommended_labels
      expression: |-
        // recommended-labels
        size(variables.recommended_labels_violations) <= 0 || [variables.recommended_labels_violations] == [variables.recommended_labels_old_ones]
        ? {}
        : size(variables.recommended_labels_old_ones) > 0
          ? (size(variables.recommended_labels_violations) > 20 ||
             variables.recommended_labels_violations.exists(group, size(group) > 20) ||
             size(variables.recommended_labels_old_ones) > 20 ||
             variables.recommended_labels_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule recommended-labels: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
             : [variables.recommended_labels_violations.map(group,
                 group.filter(violation, !variables.recommended_labels_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule recommended-labels: " +
                   dyn(added[0][0][0]).join() +
                   " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
                 : {})[0])
          : {"Forbidden": "rule recommended-labels: " +
            dyn(variables.recommended_labels_violations[0][0][0]).join() +
            " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
    - name: resource_requests
      expression: |-
        // resource-requests
        variables.resource_requests_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?resources, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?resources, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule resource-requests: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"})
        : size(variables.resource_requests_violations) <= 0 || [variables.resource_requests_violations] == [variables.resource_requests_old_ones]
          ? {}
          : size(variables.resource_requests_old_ones) > 0
            ? (size(variables.resource_requests_violations) > 20 ||
               variables.resource_requests_violations.exists(group, size(group) > 20) ||
               size(variables.resource_requests_old_ones) > 20 ||
               variables.resource_requests_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule resource-requests: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
               : [variables.resource_requests_violations.map(group,
                   group.filter(violation, !variables.resource_requests_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule resource-requests: " +
                     dyn(added[0][0][0]).join() +
                     ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
                   : {})[0])
            : {"Forbidden": "rule resource-requests: " +
              dyn(variables.resource_requests_violations[0][0][0]).join() +
              ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
    - name: denials
      expression: dyn([variables.pinned_images]) + dyn([variables.recommended_labels]) + dyn([variables.resource_requests])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: daemonsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: daemonsets.apps.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - deployments
          - deployments/status
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: no_host_ports_hostNetwork
      expression: |-
        [object.spec.template.spec.?hostNetwork == optional.of(true)
        ? [[dyn(["spec.template.spec.hostNetwork must not be true"]), dyn(object.spec.template.spec.?hostNetwork.orValue(dyn(null)))]] : []]
    - name: no_host_ports_containers
      expression: |-
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.template.spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_hostPort
      expression: |-
        variables.no_host_ports_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_violations
      expression: (dyn(variables.no_host_ports_hostNetwork) + dyn(variables.no_host_ports_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_hostNetwork
      expression: |-
        [oldObject.?spec.?template.?spec.?hostNetwork == optional.of(true)
        ? [[dyn(["spec.template.spec.hostNetwork must not be true"]), dyn(oldObject.?spec.?template.?spec.?hostNetwork.orValue(dyn(null)))]] : []]
    - name: no_host_ports_old_containers
      expression: |-
        (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_old_hostPort
      expression: |-
        variables.no_host_ports_old_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_old_violations
      expression: (dyn(variables.no_host_ports_old_hostNetwork) + dyn(variables.no_host_ports_old_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_ones
      expression: "oldObject != null ? variables.no_host_ports_old_violations : []"
    - name: no_host_ports_too_large
      expression: |-
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000 ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000))
    - name: pinned_images_image
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_2
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_3
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_4
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_5
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
            [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_violations
      expression: |-
        (dyn(variables.pinned_images_image) +
         dyn(variables.pinned_images_image_2) +
         dyn(variables.pinned_images_image_3) +
         dyn(variables.pinned_images_image_4) +
         dyn(variables.pinned_images_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_image
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_2
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_3
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_4
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_5
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
          [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_violations
      expression: |-
        (dyn(variables.pinned_images_old_image) +
         dyn(variables.pinned_images_old_image_2) +
         dyn(variables.pinned_images_old_image_3) +
         dyn(variables.pinned_images_old_image_4) +
         dyn(variables.pinned_images_old_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_ones
      expression: "oldObject != null ? variables.pinned_images_old_violations : []"
    - name: pinned_images_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).exists(container,
          size(container.?image.orValue("")) > 1024) ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        object.spec.template.spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.exists(each, size(each.container.?image.orValue("")) > 1024) ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).exists(container,
            size(container.?image.orValue("")) > 1024) ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          oldObject.?spec.?template.?spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.exists(each, size(each.container.?image.orValue("")) > 1024)))
    - name: readiness_probes_readinessProbe
      expression: |-
        [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
          !container.?readinessProbe.hasValue() && container.?ports.orValue([]).exists(port, true),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].readinessProbe must be set")]),
            dyn(container.?readinessProbe.orValue(dyn(null)))])]
    - name: readiness_probes_violations
      expression: dyn(variables.readiness_probes_readinessProbe).filter(group, size(group) > 0)
    - name: readiness_probes_old_readinessProbe
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          !container.?readinessProbe.hasValue() && container.?ports.orValue([]).exists(port, true),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].readinessProbe must be set")]),
            dyn(container.?readinessProbe.orValue(dyn(null)))])]
    - name: readiness_probes_old_violations
      expression: dyn(variables.readiness_probes_old_readinessProbe).filter(group, size(group) > 0)
    - name: readiness_probes_old_ones
      expression: "oldObject != null ? variables.readiness_probes_old_violations : []"
    - name: readiness_probes_too_large
      expression: |-
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).exists(container,
          size(container.?ports.orValue([])) > 300) ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).exists(container,
            size(container.?ports.orValue([])) > 300)))
    - name: recommended_labels_app_kubernetes_io_name
      expression: |-
        [object.metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(object.metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_violations
      expression: dyn(variables.recommended_labels_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_app_kubernetes_io_name
      expression: |-
        [oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_old_violations
      expression: dyn(variables.recommended_labels_old_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_ones
      expression: "oldObject != null ? variables.recommended_labels_old_violations : []"
    - name: resource_requests_cpu
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
        : []
    - name: resource_requests_memory
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
        : []
    - name: resource_requests_violations
      expression: (dyn(variables.resource_requests_cpu) + dyn(variables.resource_requests_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_cpu
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
    - name: resource_requests_old_memory
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
    - name: resource_requests_old_violations
      expression: (dyn(variables.resource_requests_old_cpu) + dyn(variables.resource_requests_old_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_ones
      expression: "oldObject != null ? variables.resource_requests_old_violations : []"
    - name: resource_requests_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(variables.no_host_ports_containers) > 100 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        (oldObject != null &&
         (size(variables.no_host_ports_old_containers) > 100 ||
          size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100))
    - name: no_host_ports
      expression: |-
        // no-host-ports
        variables.no_host_ports_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?hostNetwork, object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?hostNetwork, oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule no-host-ports: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/overview/)"})
        : size(variables.no_host_ports_violations) <= 0 || [variables.no_host_ports_violations] == [variables.no_host_ports_old_ones]
          ? {}
          : size(variables.no_host_ports_old_ones) > 0
            ? (size(variables.no_host_ports_violations) > 20 ||
               variables.no_host_ports_violations.exists(group, size(group) > 20) ||
               size(variables.no_host_ports_old_ones) > 20 ||
               variables.no_host_ports_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule no-host-ports: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
               : [variables.no_host_ports_violations.map(group,
                   group.filter(violation, !variables.no_host_ports_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule no-host-ports: " +
                     dyn(added[0][0][0]).join() +
                     ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
                   : {})[0])
            : {"Forbidden": "rule no-host-ports: " +
              dyn(variables.no_host_ports_violations[0][0][0]).join() +
              ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
    - name: pinned_images
      expression: |-
        // pinned-images
        variables.pinned_images_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule pinned-images: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/containers/images/)"})
        : size(variables.pinned_images_violations) <= 0 || [variables.pinned_images_violations] == [variables.pinned_images_old_ones]
          ? {}
          : size(variables.pinned_images_old_ones) > 0
            ? (size(variables.pinned_images_violations) > 20 ||
               variables.pinned_images_violations.exists(group, size(group) > 20) ||
               size(variables.pinned_images_old_ones) > 20 ||
               variables.pinned_images_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule pinned-images: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/containers/images/)"}
               : [variables.pinned_images_violations.map(group,
                   group.filter(violation, !variables.pinned_images_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule pinned-images: " +
                     dyn(added[0][0][0]).join() +
                     ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
                   : {})[0])
            : {"Forbidden": "rule pinned-images: " +
              dyn(variables.pinned_images_violations[0][0][0]).join() +
              ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
    - name: readiness_probes
      expression: |-
        // readiness-probes
        variables.readiness_probes_too_large
        ? (oldObject != null && [object.spec.template.spec.?containers] == [oldObject.spec.template.spec.?containers]
           ? {}
           : {"Forbidden": "rule readiness-probes: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"})
        : size(variables.readiness_probes_violations) <= 0 || [variables.readiness_probes_violations] == [variables.readiness_probes_old_ones]
          ? {}
          : size(variables.readiness_probes_old_ones) > 0
            ? (size(variables.readiness_probes_violations) > 20 ||
               variables.readiness_probes_violations.exists(group, size(group) > 20) ||
               size(variables.readiness_probes_old_ones) > 20 ||
               variables.readiness_probes_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule readiness-probes: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"}
               : [variables.readiness_probes_violations.map(group,
                   group.filter(violation, !variables.readiness_probes_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule readiness-probes: " +
                     dyn(added[0][0][0]).join() +
                     ". Without one, a container gets traffic as soon as it has started. (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"}
                   : {})[0])
            : {"Forbidden": "rule readiness-probes: " +
              dyn(variables.readiness_probes_violations[0][0][0]).join() +
              ". Without one, a container gets traffic as soon as it has started. (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"}
    - name: recommended_labels
      expression: |-
        // recommended-labels
        size(variables.recommended_labels_violations) <= 0 || [variables.recommended_labels_violations] == [variables.recommended_labels_old_ones]
        ? {}
        : size(variables.recommended_labels_old_ones) > 0
          ? (size(variables.recommended_labels_violations) > 20 ||
             variables.recommended_labels_violations.exists(group, size(group) > 20) ||
             size(variables.recommended_labels_old_ones) > 20 ||
             variables.recommended_labels_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule recommended-labels: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
             : [variables.recommended_labels_violations.map(group,
                 group.filter(violation, !variables.recommended_labels_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule recommended-labels: " +
                   dyn(added[0][0][0]).join() +
                   " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
                 : {})[0])
          : {"Forbidden": "rule recommended-labels: " +
            dyn(variables.recommended_labels_violations[0][0][0]).join() +
            " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
    - name: resource_requests
      expression: |-
        // resource-requests
        variables.resource_requests_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?resources, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?resources, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule resource-requests: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"})
        : size(variables.resource_requests_violations) <= 0 || [variables.resource_requests_violations] == [variables.resource_requests_old_ones]
          ? {}
          : size(variables.resource_requests_old_ones) > 0
            ? (size(variables.resource_requests_violations) > 20 ||
               variables.resource_requests_violations.exists(group, size(group) > 20) ||
               size(variables.resource_requests_old_ones) > 20 ||
               variables.resource_requests_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule resource-requests: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
               : [variables.resource_requests_violations.map(group,
                   group.filter(violation, !variables.resource_requests_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule resource-requests: " +
                     dyn(added[0][0][0]).join() +
                     ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
                   : {})[0])
            : {"Forbidden": "rule resource-requests: " +
              dyn(variables.resource_requests_violations[0][0][0]).join() +
              ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
    - name: denials
      expression: |-
        dyn([variables.no_host_ports]) +
        dyn([variables.pinned_images]) +
        dyn([variables.readiness_probes]) +
        dyn([variables.recommended_labels]) +
        dyn([variables.resource_requests])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: deployments.apps.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: jobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        resources:
          - jobs
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: no_host_ports_hostNetwork
      expression: |-
        [object.spec.template.spec.?hostNetwork == optional.of(true)
        ? [[dyn(["spec.template.spec.hostNetwork must not be true"]), dyn(object.spec.template.spec.?hostNetwork.orValue(dyn(null)))]] : []]
    - name: no_host_ports_containers
      expression: |-
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.template.spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_hostPort
      expression: |-
        variables.no_host_ports_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_violations
      expression: (dyn(variables.no_host_ports_hostNetwork) + dyn(variables.no_host_ports_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_hostNetwork
      expression: |-
        [oldObject.?spec.?template.?spec.?hostNetwork == optional.of(true)
        ? [[dyn(["spec.template.spec.hostNetwork must not be true"]), dyn(oldObject.?spec.?template.?spec.?hostNetwork.orValue(dyn(null)))]] : []]
    - name: no_host_ports_old_containers
      expression: |-
        (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_old_hostPort
      expression: |-
        variables.no_host_ports_old_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_old_violations
      expression: (dyn(variables.no_host_ports_old_hostNetwork) + dyn(variables.no_host_ports_old_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_ones
      expression: "oldObject != null ? variables.no_host_ports_old_violations : []"
    - name: no_host_ports_too_large
      expression: |-
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000 ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000))
    - name: pinned_images_image
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_2
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_3
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_4
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_5
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
            [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_violations
      expression: |-
        (dyn(variables.pinned_images_image) +
         dyn(variables.pinned_images_image_2) +
         dyn(variables.pinned_images_image_3) +
         dyn(variables.pinned_images_image_4) +
         dyn(variables.pinned_images_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_image
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_2
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_3
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_4
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_5
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
          [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_violations
      expression: |-
        (dyn(variables.pinned_images_old_image) +
         dyn(variables.pinned_images_old_image_2) +
         dyn(variables.pinned_images_old_image_3) +
         dyn(variables.pinned_images_old_image_4) +
         dyn(variables.pinned_images_old_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_ones
      expression: "oldObject != null ? variables.pinned_images_old_violations : []"
    - name: pinned_images_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).exists(container,
          size(container.?image.orValue("")) > 1024) ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        object.spec.template.spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.exists(each, size(each.container.?image.orValue("")) > 1024) ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).exists(container,
            size(container.?image.orValue("")) > 1024) ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          oldObject.?spec.?template.?spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.exists(each, size(each.container.?image.orValue("")) > 1024)))
    - name: resource_requests_cpu
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
        : []
    - name: resource_requests_memory
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
        : []
    - name: resource_requests_violations
      expression: (dyn(variables.resource_requests_cpu) + dyn(variables.resource_requests_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_cpu
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
    - name: resource_requests_old_memory
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
    - name: resource_requests_old_violations
      expression: (dyn(variables.resource_requests_old_cpu) + dyn(variables.resource_requests_old_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_ones
      expression: "oldObject != null ? variables.resource_requests_old_violations : []"
    - name: resource_requests_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(variables.no_host_ports_containers) > 100 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        (oldObject != null &&
         (size(variables.no_host_ports_old_containers) > 100 ||
          size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100))
    - name: no_host_ports
      expression: |-
        // no-host-ports
        variables.no_host_ports_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?hostNetwork, object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?hostNetwork, oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule no-host-ports: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/overview/)"})
        : size(variables.no_host_ports_violations) <= 0 || [variables.no_host_ports_violations] == [variables.no_host_ports_old_ones]
          ? {}
          : size(variables.no_host_ports_old_ones) > 0
            ? (size(variables.no_host_ports_violations) > 20 ||
               variables.no_host_ports_violations.exists(group, size(group) > 20) ||
               size(variables.no_host_ports_old_ones) > 20 ||
               variables.no_host_ports_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule no-host-ports: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
               : [variables.no_host_ports_violations.map(group,
                   group.filter(violation, !variables.no_host_ports_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule no-host-ports: " +
                     dyn(added[0][0][0]).join() +
                     ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
                   : {})[0])
            : {"Forbidden": "rule no-host-ports: " +
              dyn(variables.no_host_ports_violations[0][0][0]).join() +
              ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
    - name: pinned_images
      expression: |-
        // pinned-images
        variables.pinned_images_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule pinned-images: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/containers/images/)"})
        : size(variables.pinned_images_violations) <= 0 || [variables.pinned_images_violations] == [variables.pinned_images_old_ones]
          ? {}
          : size(variables.pinned_images_old_ones) > 0
            ? (size(variables.pinned_images_violations) > 20 ||
               variables.pinned_images_violations.exists(group, size(group) > 20) ||
               size(variables.pinned_images_old_ones) > 20 ||
               variables.pinned_images_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule pinned-images: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/containers/images/)"}
               : [variables.pinned_images_violations.map(group,
                   group.filter(violation, !variables.pinned_images_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule pinned-images: " +
                     dyn(added[0][0][0]).join() +
                     ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
                   : {})[0])
            : {"Forbidden": "rule pinned-images: " +
              dyn(variables.pinned_images_violations[0][0][0]).join() +
              ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
    - name: resource_requests
      expression: |-
        // resource-requests
        variables.resource_requests_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?resources, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?resources, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule resource-requests: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"})
        : size(variables.resource_requests_violations) <= 0 || [variables.resource_requests_violations] == [variables.resource_requests_old_ones]
          ? {}
          : size(variables.resource_requests_old_ones) > 0
            ? (size(variables.resource_requests_violations) > 20 ||
               variables.resource_requests_violations.exists(group, size(group) > 20) ||
               size(variables.resource_requests_old_ones) > 20 ||
               variables.resource_requests_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule resource-requests: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
               : [variables.resource_requests_violations.map(group,
                   group.filter(violation, !variables.resource_requests_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule resource-requests: " +
                     dyn(added[0][0][0]).join() +
                     ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
                   : {})[0])
            : {"Forbidden": "rule resource-requests: " +
              dyn(variables.resource_requests_violations[0][0][0]).join() +
              ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
    - name: denials
      expression: dyn([variables.no_host_ports]) + dyn([variables.pinned_images]) + dyn([variables.resource_requests])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: jobs.batch.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: jobs.batch.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pods.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        resources:
          - pods
          - pods/ephemeralcontainers
          - pods/resize
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: pinned_images_image
      expression: |-
        [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_image_2
      expression: |-
        [(object.spec.?containers.orValue(null) != null ? object.spec.containers : []).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_image_3
      expression: |-
        [object.spec.?initContainers.orValue([]).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_image_4
      expression: |-
        [object.spec.?initContainers.orValue([]).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_containers
      expression: |-
        (object.spec.?containers.orValue(null) != null ? object.spec.containers : []).map(container,
          {"place": dyn("spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.?ephemeralContainers.orValue([]).map(container,
          {"place": dyn("spec.ephemeralContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: pinned_images_image_5
      expression: |-
        [variables.pinned_images_containers.map(each,
          !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
          [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
    - name: pinned_images_violations
      expression: |-
        (dyn(variables.pinned_images_image) +
         dyn(variables.pinned_images_image_2) +
         dyn(variables.pinned_images_image_3) +
         dyn(variables.pinned_images_image_4) +
         dyn(variables.pinned_images_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_image
      expression: |-
        [(oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_2
      expression: |-
        [(oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_3
      expression: |-
        [oldObject.?spec.?initContainers.orValue([]).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_4
      expression: |-
        [oldObject.?spec.?initContainers.orValue([]).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_containers
      expression: |-
        (oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []).map(container,
          {"place": dyn("spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?ephemeralContainers.orValue([]).map(container,
          {"place": dyn("spec.ephemeralContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: pinned_images_old_image_5
      expression: |-
        [variables.pinned_images_old_containers.map(each,
          !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
          [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_violations
      expression: |-
        (dyn(variables.pinned_images_old_image) +
         dyn(variables.pinned_images_old_image_2) +
         dyn(variables.pinned_images_old_image_3) +
         dyn(variables.pinned_images_old_image_4) +
         dyn(variables.pinned_images_old_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_ones
      expression: "oldObject != null ? variables.pinned_images_old_violations : []"
    - name: pinned_images_too_large
      expression: |-
        size(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) > 100 ||
        (object.spec.?containers.orValue(null) != null ? object.spec.containers : []).exists(container, size(container.?image.orValue("")) > 1024) ||
        size(object.spec.?initContainers.orValue([])) > 100 ||
        object.spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
        size(object.spec.?ephemeralContainers.orValue([])) > 100 ||
        size(variables.pinned_images_containers) > 100 ||
        variables.pinned_images_containers.exists(each, size(each.container.?image.orValue("")) > 1024) ||
        (oldObject != null &&
         (size(oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []) > 100 ||
          (oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []).exists(container, size(container.?image.orValue("")) > 1024) ||
          size(oldObject.?spec.?initContainers.orValue([])) > 100 ||
          oldObject.?spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
          size(oldObject.?spec.?ephemeralContainers.orValue([])) > 100 ||
          size(variables.pinned_images_old_containers) > 100 ||
          variables.pinned_images_old_containers.exists(each, size(each.container.?image.orValue("")) > 1024)))
    - name: resource_requests_containers
      expression: |-
        (object.spec.?containers.orValue(null) != null ? object.spec.containers : []).map(container,
          {"place": dyn("spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: resource_requests_cpu
      expression: |-
        [variables.resource_requests_containers.map(each,
          !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() && !object.spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
    - name: resource_requests_memory
      expression: |-
        [variables.resource_requests_containers.map(each,
          !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
          !object.spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
    - name: resource_requests_violations
      expression: (dyn(variables.resource_requests_cpu) + dyn(variables.resource_requests_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_containers
      expression: |-
        (oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []).map(container,
          {"place": dyn("spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: resource_requests_old_cpu
      expression: |-
        [variables.resource_requests_old_containers.map(each,
          !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
          !oldObject.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
    - name: resource_requests_old_memory
      expression: |-
        [variables.resource_requests_old_containers.map(each,
          !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
          !oldObject.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
    - name: resource_requests_old_violations
      expression: (dyn(variables.resource_requests_old_cpu) + dyn(variables.resource_requests_old_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_ones
      expression: "oldObject != null ? variables.resource_requests_old_violations : []"
    - name: resource_requests_too_large
      expression: |-
        size(variables.resource_requests_containers) > 100 ||
        size(object.spec.?containers.orValue(null) != null ? object.spec.containers : []) > 100 ||
        size(object.spec.?initContainers.orValue([])) > 100 ||
        (oldObject != null &&
         (size(variables.resource_requests_old_containers) > 100 ||
          size(oldObject.?spec.?containers.orValue(null) != null ? oldObject.spec.containers : []) > 100 ||
          size(oldObject.?spec.?initContainers.orValue([])) > 100))
    - name: pinned_images
      expression: |-
        // pinned-images
        variables.pinned_images_too_large
        ? (oldObject != null &&
           [object.spec.?containers, object.spec.?initContainers, object.spec.?ephemeralContainers] ==
           [oldObject.spec.?containers, oldObject.spec.?initContainers, oldObject.spec.?ephemeralContainers]
           ? {}
           : {"Forbidden": "rule pinned-images: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/containers/images/)"})
        : size(variables.pinned_images_violations) <= 0 || [variables.pinned_images_violations] == [variables.pinned_images_old_ones]
          ? {}
          : size(variables.pinned_images_old_ones) > 0
            ? (size(variables.pinned_images_violations) > 20 ||
               variables.pinned_images_violations.exists(group, size(group) > 20) ||
               size(variables.pinned_images_old_ones) > 20 ||
               variables.pinned_images_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule pinned-images: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/containers/images/)"}
               : [variables.pinned_images_violations.map(group,
                   group.filter(violation, !variables.pinned_images_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule pinned-images: " +
                     dyn(added[0][0][0]).join() +
                     ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
                   : {})[0])
            : {"Forbidden": "rule pinned-images: " +
              dyn(variables.pinned_images_violations[0][0][0]).join() +
              ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
    - name: resource_requests
      expression: |-
        // resource-requests
        variables.resource_requests_too_large
        ? (oldObject != null &&
           [object.spec.?containers, object.spec.?resources, object.spec.?initContainers] ==
           [oldObject.spec.?containers, oldObject.spec.?resources, oldObject.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule resource-requests: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"})
        : size(variables.resource_requests_violations) <= 0 || [variables.resource_requests_violations] == [variables.resource_requests_old_ones]
          ? {}
          : size(variables.resource_requests_old_ones) > 0
            ? (size(variables.resource_requests_violations) > 20 ||
               variables.resource_requests_violations.exists(group, size(group) > 20) ||
               size(variables.resource_requests_old_ones) > 20 ||
               variables.resource_requests_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule resource-requests: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
               : [variables.resource_requests_violations.map(group,
                   group.filter(violation, !variables.resource_requests_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule resource-requests: " +
                     dyn(added[0][0][0]).join() +
                     ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
                   : {})[0])
            : {"Forbidden": "rule resource-requests: " +
              dyn(variables.resource_requests_violations[0][0][0]).join() +
              ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
    - name: denials
      expression: dyn([variables.pinned_images]) + dyn([variables.resource_requests])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: pods.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: pods.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: statefulsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - statefulsets
          - statefulsets/status
        operations:
          - CREATE
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: no_host_ports_hostNetwork
      expression: |-
        [object.spec.template.spec.?hostNetwork == optional.of(true)
        ? [[dyn(["spec.template.spec.hostNetwork must not be true"]), dyn(object.spec.template.spec.?hostNetwork.orValue(dyn(null)))]] : []]
    - name: no_host_ports_containers
      expression: |-
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        object.spec.template.spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_hostPort
      expression: |-
        variables.no_host_ports_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_violations
      expression: (dyn(variables.no_host_ports_hostNetwork) + dyn(variables.no_host_ports_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_hostNetwork
      expression: |-
        [oldObject.?spec.?template.?spec.?hostNetwork == optional.of(true)
        ? [[dyn(["spec.template.spec.hostNetwork must not be true"]), dyn(oldObject.?spec.?template.?spec.?hostNetwork.orValue(dyn(null)))]] : []]
    - name: no_host_ports_old_containers
      expression: |-
        (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          {"place": dyn("spec.template.spec.containers[" + "name=" + container.?name.orValue("")), "container": dyn(container)}) +
        oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          {"place": dyn("spec.template.spec.initContainers[" + "name=" + container.?name.orValue("")), "container": dyn(container)})
    - name: no_host_ports_old_hostPort
      expression: |-
        variables.no_host_ports_old_containers.map(each,
          each.container.?ports.orValue([]).map(port,
            port.?hostPort.hasValue() && port.?hostPort != optional.of(0),
            [
              dyn([
                each.place, dyn("].ports["), dyn(port.?name.orValue("") == "" ? "*" : "name="), dyn(port.?name.orValue("")),
                dyn("].hostPort must be 0, or be absent")]),
              dyn(port.?hostPort.orValue(dyn(null))), dyn(port.?name.orValue("") == "" ? dyn(port) : null)]))
    - name: no_host_ports_old_violations
      expression: (dyn(variables.no_host_ports_old_hostNetwork) + dyn(variables.no_host_ports_old_hostPort)).filter(group, size(group) > 0)
    - name: no_host_ports_old_ones
      expression: "oldObject != null ? variables.no_host_ports_old_violations : []"
    - name: no_host_ports_too_large
      expression: |-
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000 ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.map(each, size(each.container.?ports.orValue([]))).sum() > 3000))
    - name: pinned_images_image
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_2
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_3
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            !container.?image.orValue("").contains(":"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_4
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [object.spec.template.spec.?initContainers.orValue([]).map(container,
            container.?image.orValue("").endsWith(":latest"),
            [
              dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
              dyn(container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_image_5
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
            [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
        : []
    - name: pinned_images_violations
      expression: |-
        (dyn(variables.pinned_images_image) +
         dyn(variables.pinned_images_image_2) +
         dyn(variables.pinned_images_image_3) +
         dyn(variables.pinned_images_image_4) +
         dyn(variables.pinned_images_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_image
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_2
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_3
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          !container.?image.orValue("").contains(":"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must match \"*:*\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_4
      expression: |-
        [oldObject.?spec.?template.?spec.?initContainers.orValue([]).map(container,
          container.?image.orValue("").endsWith(":latest"),
          [
            dyn([dyn("spec.template.spec.initContainers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].image must not match \"*:latest\"")]),
            dyn(container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_image_5
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?image.orValue("").matches("(?s)^(.*/.*:.*)$") && each.container.?image.orValue("").matches("(?s)^(.*:.*/.*)$"),
          [dyn([each.place, dyn("].image must match \"*/*:*\"")]), dyn(each.container.?image.orValue(dyn(null)))])]
    - name: pinned_images_old_violations
      expression: |-
        (dyn(variables.pinned_images_old_image) +
         dyn(variables.pinned_images_old_image_2) +
         dyn(variables.pinned_images_old_image_3) +
         dyn(variables.pinned_images_old_image_4) +
         dyn(variables.pinned_images_old_image_5)).filter(group,
          size(group) > 0)
    - name: pinned_images_old_ones
      expression: "oldObject != null ? variables.pinned_images_old_violations : []"
    - name: pinned_images_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).exists(container,
          size(container.?image.orValue("")) > 1024) ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        object.spec.template.spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
        size(variables.no_host_ports_containers) > 100 ||
        variables.no_host_ports_containers.exists(each, size(each.container.?image.orValue("")) > 1024) ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).exists(container,
            size(container.?image.orValue("")) > 1024) ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100 ||
          oldObject.?spec.?template.?spec.?initContainers.orValue([]).exists(container, size(container.?image.orValue("")) > 1024) ||
          size(variables.no_host_ports_old_containers) > 100 ||
          variables.no_host_ports_old_containers.exists(each, size(each.container.?image.orValue("")) > 1024)))
    - name: readiness_probes_readinessProbe
      expression: |-
        [(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).map(container,
          !container.?readinessProbe.hasValue() && container.?ports.orValue([]).exists(port, true),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].readinessProbe must be set")]),
            dyn(container.?readinessProbe.orValue(dyn(null)))])]
    - name: readiness_probes_violations
      expression: dyn(variables.readiness_probes_readinessProbe).filter(group, size(group) > 0)
    - name: readiness_probes_old_readinessProbe
      expression: |-
        [(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).map(container,
          !container.?readinessProbe.hasValue() && container.?ports.orValue([]).exists(port, true),
          [
            dyn([dyn("spec.template.spec.containers["), dyn("name="), dyn(container.?name.orValue("")), dyn("].readinessProbe must be set")]),
            dyn(container.?readinessProbe.orValue(dyn(null)))])]
    - name: readiness_probes_old_violations
      expression: dyn(variables.readiness_probes_old_readinessProbe).filter(group, size(group) > 0)
    - name: readiness_probes_old_ones
      expression: "oldObject != null ? variables.readiness_probes_old_violations : []"
    - name: readiness_probes_too_large
      expression: |-
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        (object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []).exists(container,
          size(container.?ports.orValue([])) > 300) ||
        (oldObject != null &&
         (size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          (oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []).exists(container,
            size(container.?ports.orValue([])) > 300)))
    - name: recommended_labels_app_kubernetes_io_name
      expression: |-
        [object.metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(object.metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_violations
      expression: dyn(variables.recommended_labels_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_app_kubernetes_io_name
      expression: |-
        [oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue("") == ""
        ? [[
            dyn(["metadata.labels[\"app.kubernetes.io/name\"] must be set and not empty"]),
            dyn(oldObject.?metadata.?labels[?"app.kubernetes.io/name"].orValue(dyn(null)))]]
        : []]
    - name: recommended_labels_old_violations
      expression: dyn(variables.recommended_labels_old_app_kubernetes_io_name).filter(group, size(group) > 0)
    - name: recommended_labels_old_ones
      expression: "oldObject != null ? variables.recommended_labels_old_violations : []"
    - name: resource_requests_cpu
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
        : []
    - name: resource_requests_memory
      expression: |-
        !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller == optional.of(true))
        ? [variables.no_host_ports_containers.map(each,
            !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
            !object.spec.template.spec.?resources.hasValue(),
            [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
        : []
    - name: resource_requests_violations
      expression: (dyn(variables.resource_requests_cpu) + dyn(variables.resource_requests_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_cpu
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?cpu.hasValue() && !each.container.?resources.?limits.?cpu.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.cpu must be set")]), dyn(each.container.?resources.?requests.?cpu.orValue(dyn(null)))])]
    - name: resource_requests_old_memory
      expression: |-
        [variables.no_host_ports_old_containers.map(each,
          !each.container.?resources.?requests.?memory.hasValue() && !each.container.?resources.?limits.?memory.hasValue() &&
          !oldObject.?spec.?template.?spec.?resources.hasValue(),
          [dyn([each.place, dyn("].resources.requests.memory must be set")]), dyn(each.container.?resources.?requests.?memory.orValue(dyn(null)))])]
    - name: resource_requests_old_violations
      expression: (dyn(variables.resource_requests_old_cpu) + dyn(variables.resource_requests_old_memory)).filter(group, size(group) > 0)
    - name: resource_requests_old_ones
      expression: "oldObject != null ? variables.resource_requests_old_violations : []"
    - name: resource_requests_too_large
      expression: |-
        size(object.metadata.?ownerReferences.orValue([])) > 1000 ||
        size(variables.no_host_ports_containers) > 100 ||
        size(object.spec.template.spec.?containers.orValue(null) != null ? object.spec.template.spec.containers : []) > 100 ||
        size(object.spec.template.spec.?initContainers.orValue([])) > 100 ||
        (oldObject != null &&
         (size(variables.no_host_ports_old_containers) > 100 ||
          size(oldObject.?spec.?template.?spec.?containers.orValue(null) != null ? oldObject.spec.template.spec.containers : []) > 100 ||
          size(oldObject.?spec.?template.?spec.?initContainers.orValue([])) > 100))
    - name: no_host_ports
      expression: |-
        // no-host-ports
        variables.no_host_ports_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?hostNetwork, object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?hostNetwork, oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule no-host-ports: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/overview/)"})
        : size(variables.no_host_ports_violations) <= 0 || [variables.no_host_ports_violations] == [variables.no_host_ports_old_ones]
          ? {}
          : size(variables.no_host_ports_old_ones) > 0
            ? (size(variables.no_host_ports_violations) > 20 ||
               variables.no_host_ports_violations.exists(group, size(group) > 20) ||
               size(variables.no_host_ports_old_ones) > 20 ||
               variables.no_host_ports_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule no-host-ports: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
               : [variables.no_host_ports_violations.map(group,
                   group.filter(violation, !variables.no_host_ports_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule no-host-ports: " +
                     dyn(added[0][0][0]).join() +
                     ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
                   : {})[0])
            : {"Forbidden": "rule no-host-ports: " +
              dyn(variables.no_host_ports_violations[0][0][0]).join() +
              ". A port of the node limits where a Pod can run. Use a Service. (See https://kubernetes.io/docs/concepts/configuration/overview/)"}
    - name: pinned_images
      expression: |-
        // pinned-images
        variables.pinned_images_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule pinned-images: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/containers/images/)"})
        : size(variables.pinned_images_violations) <= 0 || [variables.pinned_images_violations] == [variables.pinned_images_old_ones]
          ? {}
          : size(variables.pinned_images_old_ones) > 0
            ? (size(variables.pinned_images_violations) > 20 ||
               variables.pinned_images_violations.exists(group, size(group) > 20) ||
               size(variables.pinned_images_old_ones) > 20 ||
               variables.pinned_images_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule pinned-images: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/containers/images/)"}
               : [variables.pinned_images_violations.map(group,
                   group.filter(violation, !variables.pinned_images_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule pinned-images: " +
                     dyn(added[0][0][0]).join() +
                     ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
                   : {})[0])
            : {"Forbidden": "rule pinned-images: " +
              dyn(variables.pinned_images_violations[0][0][0]).join() +
              ". Give each image a version or a digest, so that you can tell what runs and roll it back. (See https://kubernetes.io/docs/concepts/containers/images/)"}
    - name: readiness_probes
      expression: |-
        // readiness-probes
        variables.readiness_probes_too_large
        ? (oldObject != null && [object.spec.template.spec.?containers] == [oldObject.spec.template.spec.?containers]
           ? {}
           : {"Forbidden": "rule readiness-probes: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"})
        : size(variables.readiness_probes_violations) <= 0 || [variables.readiness_probes_violations] == [variables.readiness_probes_old_ones]
          ? {}
          : size(variables.readiness_probes_old_ones) > 0
            ? (size(variables.readiness_probes_violations) > 20 ||
               variables.readiness_probes_violations.exists(group, size(group) > 20) ||
               size(variables.readiness_probes_old_ones) > 20 ||
               variables.readiness_probes_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule readiness-probes: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"}
               : [variables.readiness_probes_violations.map(group,
                   group.filter(violation, !variables.readiness_probes_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule readiness-probes: " +
                     dyn(added[0][0][0]).join() +
                     ". Without one, a container gets traffic as soon as it has started. (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"}
                   : {})[0])
            : {"Forbidden": "rule readiness-probes: " +
              dyn(variables.readiness_probes_violations[0][0][0]).join() +
              ". Without one, a container gets traffic as soon as it has started. (See https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/)"}
    - name: recommended_labels
      expression: |-
        // recommended-labels
        size(variables.recommended_labels_violations) <= 0 || [variables.recommended_labels_violations] == [variables.recommended_labels_old_ones]
        ? {}
        : size(variables.recommended_labels_old_ones) > 0
          ? (size(variables.recommended_labels_violations) > 20 ||
             variables.recommended_labels_violations.exists(group, size(group) > 20) ||
             size(variables.recommended_labels_old_ones) > 20 ||
             variables.recommended_labels_old_ones.exists(group, size(group) > 20)
             ? {"Forbidden": "rule recommended-labels: " +
               "the update changes some of over 20 older violations, which is more than the policy can compare" +
               " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
             : [variables.recommended_labels_violations.map(group,
                 group.filter(violation, !variables.recommended_labels_old_ones.exists(other, violation in other))).filter(group,
                 size(group) > 0)].map(added,
                 size(added) > 0
                 ? {"Forbidden": "rule recommended-labels: " +
                   dyn(added[0][0][0]).join() +
                   " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
                 : {})[0])
          : {"Forbidden": "rule recommended-labels: " +
            dyn(variables.recommended_labels_violations[0][0][0]).join() +
            " (See https://kubernetes.io/docs/concepts/overview/working-with-objects/common-labels/)"}
    - name: resource_requests
      expression: |-
        // resource-requests
        variables.resource_requests_too_large
        ? (oldObject != null &&
           [object.spec.template.spec.?containers, object.spec.template.spec.?resources, object.spec.template.spec.?initContainers] ==
           [oldObject.spec.template.spec.?containers, oldObject.spec.template.spec.?resources, oldObject.spec.template.spec.?initContainers]
           ? {}
           : {"Forbidden": "rule resource-requests: " +
             "the lists that it reads have over 100 elements, or a text of over 1024 characters, which is more than the policy can compare" +
             " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"})
        : size(variables.resource_requests_violations) <= 0 || [variables.resource_requests_violations] == [variables.resource_requests_old_ones]
          ? {}
          : size(variables.resource_requests_old_ones) > 0
            ? (size(variables.resource_requests_violations) > 20 ||
               variables.resource_requests_violations.exists(group, size(group) > 20) ||
               size(variables.resource_requests_old_ones) > 20 ||
               variables.resource_requests_old_ones.exists(group, size(group) > 20)
               ? {"Forbidden": "rule resource-requests: " +
                 "the update changes some of over 20 older violations, which is more than the policy can compare" +
                 " (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
               : [variables.resource_requests_violations.map(group,
                   group.filter(violation, !variables.resource_requests_old_ones.exists(other, violation in other))).filter(group,
                   size(group) > 0)].map(added,
                   size(added) > 0
                   ? {"Forbidden": "rule resource-requests: " +
                     dyn(added[0][0][0]).join() +
                     ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
                   : {})[0])
            : {"Forbidden": "rule resource-requests: " +
              dyn(variables.resource_requests_violations[0][0][0]).join() +
              ". The scheduler places a Pod by its requests. A limit, or resources for the whole pod, will do too. (See https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/)"}
    - name: denials
      expression: |-
        dyn([variables.no_host_ports]) +
        dyn([variables.pinned_images]) +
        dyn([variables.readiness_probes]) +
        dyn([variables.recommended_labels]) +
        dyn([variables.resource_requests])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: statefulsets.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: statefulsets.apps.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks: []
