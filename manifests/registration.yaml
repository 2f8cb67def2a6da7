apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: applications.applicationconnector.kyma-project.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - applicationconnector.kyma-project.io
        apiVersions:
          - "*"
        resources:
          - applications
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : [["spec","compassMetadata","applicationId"],["metadata","labels","kube-usher.dev/application-id"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: buckets.storage.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - storage.crossplane.io
        apiVersions:
          - "*"
        resources:
          - buckets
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : [["spec","resourceRef"],["spec","classSelector"],["spec","classRef"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - addons.cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterresourcesetbindings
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["metadata","ownerReferences"],["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","cluster.x-k8s.io/cluster-name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: clusterserviceclasses.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterserviceclasses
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","externalID"],["spec","externalName"],["spec","clusterServiceBrokerName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","service-catalog.k8s.io/spec.externalID"],["metadata","labels","service-catalog.k8s.io/spec.externalName"],["metadata","labels","service-catalog.k8s.io/spec.clusterServiceBrokerName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: clusterserviceplans.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterserviceplans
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","externalID"],["spec","externalName"],["spec","clusterServiceBrokerName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["spec","clusterServiceClassRef","name"],["metadata","labels","service-catalog.k8s.io/spec.externalID"],["metadata","labels","service-catalog.k8s.io/spec.externalName"],["metadata","labels","service-catalog.k8s.io/spec.clusterServiceBrokerName"],["metadata","labels","service-catalog.k8s.io/spec.clusterServiceClassRef.name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: kubernetesclusters.compute.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - compute.crossplane.io
        apiVersions:
          - "*"
        resources:
          - kubernetesclusters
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : [["spec","resourceRef"],["spec","classSelector"],["spec","classRef"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinedeployments.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinedeployments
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","cluster.x-k8s.io/cluster-name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinehealthchecks.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinehealthchecks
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","cluster.x-k8s.io/cluster-name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinepools.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinepools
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","cluster.x-k8s.io/cluster-name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machines.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machines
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","cluster.x-k8s.io/cluster-name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinesets.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinesets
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","cluster.x-k8s.io/cluster-name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: mysqlinstances.database.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - database.crossplane.io
        apiVersions:
          - "*"
        resources:
          - mysqlinstances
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : [["spec","resourceRef"],["spec","classSelector"],["spec","classRef"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: postgresqlinstances.database.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - database.crossplane.io
        apiVersions:
          - "*"
        resources:
          - postgresqlinstances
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : [["spec","resourceRef"],["spec","classSelector"],["spec","classRef"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: redisclusters.cache.crossplane.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - cache.crossplane.io
        apiVersions:
          - "*"
        resources:
          - redisclusters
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : [["spec","resourceRef"],["spec","classSelector"],["spec","classRef"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: serviceclasses.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceclasses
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","externalID"],["spec","externalName"],["spec","serviceBrokerName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["metadata","labels","service-catalog.k8s.io/spec.externalID"],["metadata","labels","service-catalog.k8s.io/spec.externalName"],["metadata","labels","service-catalog.k8s.io/spec.serviceBrokerName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: serviceinstances.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceinstances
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : [["spec","serviceClassRef","name"],["spec","servicePlanRef","name"],["spec","clusterServiceClassRef","name"],["spec","clusterServicePlanRef","name"],["metadata","labels","service-catalog.k8s.io/spec.serviceClassRef.name"],["metadata","labels","service-catalog.k8s.io/spec.servicePlanRef.name"],["metadata","labels","service-catalog.k8s.io/spec.clusterServiceClassRef.name"],["metadata","labels","service-catalog.k8s.io/spec.clusterServicePlanRef.name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: serviceplans.servicecatalog.k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /mutate
    rules:
      - apiGroups:
          - servicecatalog.k8s.io
        apiVersions:
          - "*"
        resources:
          - serviceplans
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? true : ([["spec","externalID"],["spec","externalName"],["spec","serviceBrokerName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["spec","serviceClassRef","name"],["metadata","labels","service-catalog.k8s.io/spec.externalID"],["metadata","labels","service-catalog.k8s.io/spec.externalName"],["metadata","labels","service-catalog.k8s.io/spec.serviceBrokerName"],["metadata","labels","service-catalog.k8s.io/spec.serviceClassRef.name"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] && type(object[p[0]][p[1]])==map && p[2] in object[p[0]][p[1]] ? object[p[0]][p[1]][p[2]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] && type(oldObject[p[0]][p[1]])==map && p[2] in oldObject[p[0]][p[1]] ? oldObject[p[0]][p[1]][p[2]] : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks:
  - name: clusterresourcesetbindings.addons.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - addons.cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - clusterresourcesetbindings
        operations:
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? false : [["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinedeployments.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinedeployments
        operations:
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? false : [["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinehealthchecks.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinehealthchecks
        operations:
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? false : [["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinepools.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinepools
        operations:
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? false : [["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machines.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machines
        operations:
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? false : [["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
  - name: machinesets.cluster.x-k8s.io.kube-usher.dev
    clientConfig:
      service:
        namespace: kube-usher
        name: kube-usher
        port: 8443
        path: /validate
    rules:
      - apiGroups:
          - cluster.x-k8s.io
        apiVersions:
          - "*"
        resources:
          - machinesets
        operations:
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
    matchConditions:
      - name: has-work
        expression: '(request.operation=="CREATE" ? false : [["spec","clusterName"]].exists(p, [[[(p[0] in object && type(object[p[0]])==map && p[1] in object[p[0]] ? object[p[0]][p[1]] : dyn(null))],[(p[0] in oldObject && type(oldObject[p[0]])==map && p[1] in oldObject[p[0]] ? oldObject[p[0]][p[1]] : dyn(null))]]].exists(v, v[1][0]!=null && v[1][0]!="" && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
