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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [["spec","compassMetadata","applicationId"],["metadata","labels","kube-usher.dev/application-id"]].exists(p, [[[(type(object[?p[0]].orValue(0))==map && type(object[p[0]][?p[1]].orValue(0))==map ? object[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))],[(type(oldObject[?p[0]].orValue(0))==map && type(oldObject[p[0]][?p[1]].orValue(0))==map ? oldObject[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '(((oldObject==null && ([(type(object.?metadata.orValue(0))==map ? object.metadata.?name.orValue(dyn(null)) : dyn(null))].exists(s, type(s)==string && s!="" && (size(s)>53 || !s.matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))) || [(type(object.?metadata.orValue(0))==map ? object.metadata.?generateName.orValue(dyn(null)) : dyn(null))].exists(s, type(s)==string && s!="" && (size(s)>48 || s.endsWith(".") || !(s+"x").matches("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"))))) ? 3 : 0)>0 || [(type(object.?spec.orValue(0))==map && type(object.spec.?compassMetadata.orValue(0))==map ? object.spec.compassMetadata.?applicationId.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?"kube-usher.dev/application-id"].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"kube-usher.dev/application-id"].orValue("")==string(v) ? 0 : 1))))[0]>0)'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [["resourceRef"],["classSelector"],["classRef"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '(![(type(object.?spec.orValue(0))==map && type(object.spec.?classRef.orValue(0))==map ? object.spec.classRef.?name.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) && (oldObject==null ? ![(type(object.?spec.orValue(0))==map ? object.spec.?resourceRef.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) : ([(type(object.?spec.orValue(0))==map ? object.spec.?classRef.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classRef.orValue(dyn(null)) : dyn(null))] || ([(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classSelector.orValue(dyn(null)) : dyn(null))] && ![(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, true)))))) ? 3 : 0)>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([["metadata","ownerReferences"],["spec","clusterName"]].exists(p, [[[(type(object[?p[0]].orValue(0))==map ? object[p[0]][?p[1]].orValue(dyn(null)) : dyn(null))],[(type(oldObject[?p[0]].orValue(0))==map ? oldObject[p[0]][?p[1]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '([(type(object.?metadata.?ownerReferences.orValue(null))==list ? object.metadata.ownerReferences : dyn([]))].map(o, (size(o)>50 || o.exists(r, size((type(r.?apiVersion.orValue(null))==string ? string(r.apiVersion) : ""))>400 || size((type(r.?name.orValue(null))==string ? string(r.name) : ""))>400) ? 3 : [o.filter(r, r.?kind.orValue("")=="Cluster" && ((type(r.?apiVersion.orValue(null))==string ? string(r.apiVersion) : "").contains("/") ? r.apiVersion.split("/")[0] : "")=="cluster.x-k8s.io").map(r, (type(r.?name.orValue(null))==string ? string(r.name) : "")).filter(t, t!="")[?0].orValue("")].map(v, (v=="" ? 0 : ((oldObject!=null && has(oldObject.metadata.deletionTimestamp)) ? 0 : ((type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null)) in [dyn(null),dyn("")] ? ((dyn(oldObject)!=null && !((type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?clusterName.orValue(dyn(null)) : dyn(null)) in [dyn(null),dyn("")])) ? 0 : [("spec" in object ? (type(object.spec)==map ? 99 : (object.spec==null ? 1 : -1)) : 1)].map(w, (w<0 ? 0 : 1))[0]) : 0))))[0]))[0]>0 || [(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? 0 : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"cluster.x-k8s.io/cluster-name"].orValue("")==string(v) ? 0 : 1))))[0]>0)'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([["externalID"],["externalName"],["clusterServiceBrokerName"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["service-catalog.k8s.io/spec.externalID"],["service-catalog.k8s.io/spec.externalName"],["service-catalog.k8s.io/spec.clusterServiceBrokerName"]].exists(p, [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
      - name: has-work
        expression: '[["service-catalog.k8s.io/spec.externalID","externalID"],["service-catalog.k8s.io/spec.externalName","externalName"],["service-catalog.k8s.io/spec.clusterServiceBrokerName","clusterServiceBrokerName"]].exists(p, [(type(object.?spec.orValue(0))==map ? object.spec[?p[1]].orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?p[0]].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?p[0]].orValue("")==string(v) ? 0 : 1))))[0]>0)'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([["externalID"],["externalName"],["clusterServiceBrokerName"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["spec","clusterServiceClassRef","name"],["metadata","labels","service-catalog.k8s.io/spec.externalID"],["metadata","labels","service-catalog.k8s.io/spec.externalName"],["metadata","labels","service-catalog.k8s.io/spec.clusterServiceBrokerName"],["metadata","labels","service-catalog.k8s.io/spec.clusterServiceClassRef.name"]].exists(p, [[[(type(object[?p[0]].orValue(0))==map && type(object[p[0]][?p[1]].orValue(0))==map ? object[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))],[(type(oldObject[?p[0]].orValue(0))==map && type(oldObject[p[0]][?p[1]].orValue(0))==map ? oldObject[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
      - name: has-work
        expression: '([["service-catalog.k8s.io/spec.externalID","externalID"],["service-catalog.k8s.io/spec.externalName","externalName"],["service-catalog.k8s.io/spec.clusterServiceBrokerName","clusterServiceBrokerName"]].exists(p, [(type(object.?spec.orValue(0))==map ? object.spec[?p[1]].orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?p[0]].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?p[0]].orValue("")==string(v) ? 0 : 1))))[0]>0) || [(type(object.?spec.orValue(0))==map && type(object.spec.?clusterServiceClassRef.orValue(0))==map ? object.spec.clusterServiceClassRef.?name.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"service-catalog.k8s.io/spec.clusterServiceClassRef.name"].orValue("")==string(v) ? 0 : 1))))[0]>0)'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [["resourceRef"],["classSelector"],["classRef"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '(![(type(object.?spec.orValue(0))==map && type(object.spec.?classRef.orValue(0))==map ? object.spec.classRef.?name.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) && (oldObject==null ? ![(type(object.?spec.orValue(0))==map ? object.spec.?resourceRef.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) : ([(type(object.?spec.orValue(0))==map ? object.spec.?classRef.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classRef.orValue(dyn(null)) : dyn(null))] || ([(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classSelector.orValue(dyn(null)) : dyn(null))] && ![(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, true)))))) ? 3 : 0)>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])) || [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? 0 : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"cluster.x-k8s.io/cluster-name"].orValue("")==string(v) ? 0 : 1))))[0]>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])) || [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? 0 : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"cluster.x-k8s.io/cluster-name"].orValue("")==string(v) ? 0 : 1))))[0]>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])) || [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? 0 : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"cluster.x-k8s.io/cluster-name"].orValue("")==string(v) ? 0 : 1))))[0]>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])) || [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? 0 : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"cluster.x-k8s.io/cluster-name"].orValue("")==string(v) ? 0 : 1))))[0]>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])) || [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?"cluster.x-k8s.io/cluster-name"].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? 0 : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"cluster.x-k8s.io/cluster-name"].orValue("")==string(v) ? 0 : 1))))[0]>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [["resourceRef"],["classSelector"],["classRef"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '(![(type(object.?spec.orValue(0))==map && type(object.spec.?classRef.orValue(0))==map ? object.spec.classRef.?name.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) && (oldObject==null ? ![(type(object.?spec.orValue(0))==map ? object.spec.?resourceRef.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) : ([(type(object.?spec.orValue(0))==map ? object.spec.?classRef.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classRef.orValue(dyn(null)) : dyn(null))] || ([(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classSelector.orValue(dyn(null)) : dyn(null))] && ![(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, true)))))) ? 3 : 0)>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [["resourceRef"],["classSelector"],["classRef"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '(![(type(object.?spec.orValue(0))==map && type(object.spec.?classRef.orValue(0))==map ? object.spec.classRef.?name.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) && (oldObject==null ? ![(type(object.?spec.orValue(0))==map ? object.spec.?resourceRef.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) : ([(type(object.?spec.orValue(0))==map ? object.spec.?classRef.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classRef.orValue(dyn(null)) : dyn(null))] || ([(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classSelector.orValue(dyn(null)) : dyn(null))] && ![(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, true)))))) ? 3 : 0)>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [["resourceRef"],["classSelector"],["classRef"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '(![(type(object.?spec.orValue(0))==map && type(object.spec.?classRef.orValue(0))==map ? object.spec.classRef.?name.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) && (oldObject==null ? ![(type(object.?spec.orValue(0))==map ? object.spec.?resourceRef.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, (type(c)!=map && type(c)!=list && c!=null) && c!=""))) : ([(type(object.?spec.orValue(0))==map ? object.spec.?classRef.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classRef.orValue(dyn(null)) : dyn(null))] || ([(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))]!=[(type(dyn(oldObject))==map && type(dyn(oldObject).?spec.orValue(0))==map ? dyn(oldObject).spec.?classSelector.orValue(dyn(null)) : dyn(null))] && ![(type(object.?spec.orValue(0))==map ? object.spec.?classSelector.orValue(dyn(null)) : dyn(null))].exists(v, (type(v)!=map && type(v)!=list && v!=null) && v!="" || v!=null && !(type(v)!=map && type(v)!=list && v!=null) && size(v)<=20 && (type(v)==map ? v.map(k, v[k]) : v).exists(b, (type(b)!=map && type(b)!=list && b!=null) && b!="" || b!=null && !(type(b)!=map && type(b)!=list && b!=null) && size(b)<=20 && (type(b)==map ? b.map(k, b[k]) : b).exists(c, true)))))) ? 3 : 0)>0'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([["externalID"],["externalName"],["serviceBrokerName"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["service-catalog.k8s.io/spec.externalID"],["service-catalog.k8s.io/spec.externalName"],["service-catalog.k8s.io/spec.serviceBrokerName"]].exists(p, [[[(type(object.?metadata.orValue(0))==map && type(object.metadata.?labels.orValue(0))==map ? object.metadata.labels[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?metadata.orValue(0))==map && type(oldObject.metadata.?labels.orValue(0))==map ? oldObject.metadata.labels[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
      - name: has-work
        expression: '[["service-catalog.k8s.io/spec.externalID","externalID"],["service-catalog.k8s.io/spec.externalName","externalName"],["service-catalog.k8s.io/spec.serviceBrokerName","serviceBrokerName"]].exists(p, [(type(object.?spec.orValue(0))==map ? object.spec[?p[1]].orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?p[0]].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?p[0]].orValue("")==string(v) ? 0 : 1))))[0]>0)'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [["spec","serviceClassRef","name"],["spec","servicePlanRef","name"],["spec","clusterServiceClassRef","name"],["spec","clusterServicePlanRef","name"],["metadata","labels","service-catalog.k8s.io/spec.serviceClassRef.name"],["metadata","labels","service-catalog.k8s.io/spec.servicePlanRef.name"],["metadata","labels","service-catalog.k8s.io/spec.clusterServiceClassRef.name"],["metadata","labels","service-catalog.k8s.io/spec.clusterServicePlanRef.name"]].exists(p, [[[(type(object[?p[0]].orValue(0))==map && type(object[p[0]][?p[1]].orValue(0))==map ? object[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))],[(type(oldObject[?p[0]].orValue(0))==map && type(oldObject[p[0]][?p[1]].orValue(0))==map ? oldObject[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))))'
      - name: has-work
        expression: '[["service-catalog.k8s.io/spec.serviceClassRef.name","serviceClassRef"],["service-catalog.k8s.io/spec.servicePlanRef.name","servicePlanRef"],["service-catalog.k8s.io/spec.clusterServiceClassRef.name","clusterServiceClassRef"],["service-catalog.k8s.io/spec.clusterServicePlanRef.name","clusterServicePlanRef"]].exists(p, [(type(object.?spec.orValue(0))==map && type(object.spec[?p[1]].orValue(0))==map ? object.spec[p[1]].?name.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?p[0]].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?p[0]].orValue("")==string(v) ? 0 : 1))))[0]>0)'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : ([["externalID"],["externalName"],["serviceBrokerName"]].exists(p, [[[(type(object.?spec.orValue(0))==map ? object.spec[?p[0]].orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec[?p[0]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])]))) || [["spec","serviceClassRef","name"],["metadata","labels","service-catalog.k8s.io/spec.externalID"],["metadata","labels","service-catalog.k8s.io/spec.externalName"],["metadata","labels","service-catalog.k8s.io/spec.serviceBrokerName"],["metadata","labels","service-catalog.k8s.io/spec.serviceClassRef.name"]].exists(p, [[[(type(object[?p[0]].orValue(0))==map && type(object[p[0]][?p[1]].orValue(0))==map ? object[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))],[(type(oldObject[?p[0]].orValue(0))==map && type(oldObject[p[0]][?p[1]].orValue(0))==map ? oldObject[p[0]][p[1]][?p[2]].orValue(dyn(null)) : dyn(null))]]].exists(v, (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))))'
      - name: has-work
        expression: '([["service-catalog.k8s.io/spec.externalID","externalID"],["service-catalog.k8s.io/spec.externalName","externalName"],["service-catalog.k8s.io/spec.serviceBrokerName","serviceBrokerName"]].exists(p, [(type(object.?spec.orValue(0))==map ? object.spec[?p[1]].orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?p[0]].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?p[0]].orValue("")==string(v) ? 0 : 1))))[0]>0) || [(type(object.?spec.orValue(0))==map && type(object.spec.?serviceClassRef.orValue(0))==map ? object.spec.serviceClassRef.?name.orValue(dyn(null)) : dyn(null))].map(v, ((type(v)==string ? v=="" : !(type(v)!=map && type(v)!=list && v!=null)) ? (object.?metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].hasValue() ? 1 : 0) : (!(size(string(v))<=63 && string(v).matches("^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$")) || (type(v)==double && string(v).matches("e|^-0$")) ? 3 : (object.?metadata.?labels[?"service-catalog.k8s.io/spec.serviceClassRef.name"].orValue("")==string(v) ? 0 : 1))))[0]>0)'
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))'
      - name: has-work
        expression: "(oldObject!=null ? 3 : 0)>0"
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))'
      - name: has-work
        expression: "(oldObject!=null ? 3 : 0)>0"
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))'
      - name: has-work
        expression: "(oldObject!=null ? 3 : 0)>0"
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))'
      - name: has-work
        expression: "(oldObject!=null ? 3 : 0)>0"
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))'
      - name: has-work
        expression: "(oldObject!=null ? 3 : 0)>0"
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
      - name: concerns-a-rule
        expression: '(oldObject==null ? true : [[[(type(object.?spec.orValue(0))==map ? object.spec.?clusterName.orValue(dyn(null)) : dyn(null))],[(type(oldObject.?spec.orValue(0))==map ? oldObject.spec.?clusterName.orValue(dyn(null)) : dyn(null))]]].exists(v, v[1][0]!=null && !(type(v[1][0])==string && v[1][0]=="") && (v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])))'
      - name: has-work
        expression: "(oldObject!=null ? 3 : 0)>0"
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
