apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-usher
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
rules:
  - apiGroups:
      - kube-usher.dev
    resources:
      - rulesets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - list
      - watch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - list
      - watch
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingressclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - node.k8s.io
    resources:
      - runtimeclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - resource.k8s.io
    resources:
      - deviceclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - scheduling.k8s.io
    resources:
      - priorityclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - storage.k8s.io
    resources:
      - storageclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - storage.k8s.io
    resources:
      - volumeattributesclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - kube-usher.dev
    resources:
      - rulesets/status
    verbs:
      - patch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - mutatingwebhookconfigurations
    resourceNames:
      - zz-kube-usher
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - admissionregistration.k8s.io
    resources:
      - validatingwebhookconfigurations
    resourceNames:
      - kube-usher
    verbs:
      - get
      - list
      - watch
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-usher
  labels:
    app.kubernetes.io/name: kube-usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-usher
subjects:
  - kind: ServiceAccount
    name: kube-usher
    namespace: "{{ .Release.Namespace }}"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-usher-classes
  labels:
    app.kubernetes.io/name: kube-usher
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        kube-usher.dev/aggregate-to-classes: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-usher-classes
  labels:
    app.kubernetes.io/name: kube-usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-usher-classes
subjects:
  - kind: ServiceAccount
    name: kube-usher
    namespace: "{{ .Release.Namespace }}"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-usher
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    resourceNames:
      - kube-usher-tls
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - ""
    resources:
      - configmaps
    resourceNames:
      - kube-usher-rules
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    resourceNames:
      - kube-usher
    verbs:
      - get
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-usher
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kube-usher
subjects:
  - kind: ServiceAccount
    name: kube-usher
    namespace: "{{ .Release.Namespace }}"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kube-usher-rules
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    resourceNames:
      - kube-usher-rules
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kube-usher-rules
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kube-usher-rules
subjects: {{ toJson (kindIs "invalid" .Values.readers | ternary (fromJsonArray "[{\"apiGroup\":\"rbac.authorization.k8s.io\",\"kind\":\"Group\",\"name\":\"system:authenticated\"}]") .Values.readers) }}
---
apiVersion: v1
kind: Secret
metadata:
  name: kube-usher-tls
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  name: kube-usher
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
spec:
  selector:
    app.kubernetes.io/name: kube-usher
  ports:
    - name: webhook
      port: 8443
      targetPort: webhook
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-usher
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
spec:
  replicas: {{ toJson .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: kube-usher
  strategy: {{ toJson (.Values.hostNetwork | default false | ternary (fromJson `{"rollingUpdate":{"maxUnavailable":1,"maxSurge":0}}`) (fromJson `{"rollingUpdate":{"maxUnavailable":0,"maxSurge":1}}`)) }}
  template:
    metadata:
      labels:
        {{- range $key, $value := .Values.podLabels }}
        {{ toJson $key }}: {{ kindIs "string" $value | ternary $value (toJson $value) | toJson }}
        {{- end }}
        app.kubernetes.io/name: kube-usher
      annotations:
        {{- range $key, $value := .Values.podAnnotations }}
        {{ toJson $key }}: {{ kindIs "string" $value | ternary $value (toJson $value) | toJson }}
        {{- end }}
    spec:
      serviceAccountName: kube-usher
      hostNetwork: {{ toJson (.Values.hostNetwork | default false | ternary true false) }}
      dnsPolicy: {{ toJson (.Values.hostNetwork | default false | ternary "ClusterFirstWithHostNet" "ClusterFirst") }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: kube-usher
          image: {{ toJson .Values.image }}
          resources: {{ toJson .Values.resources }}
          args:
            - serve
            - --controller
            - "--host=::"
            - --port={{ toJson (.Values.port | default 8443 | int) }}
            - --metrics-port={{ toJson (.Values.metricsPort | default 8080 | int) }}
            - --cert-secret={{ .Release.Namespace }}/kube-usher-tls
          ports:
            - name: webhook
              containerPort: {{ toJson (.Values.port | default 8443 | int) }}
            - name: metrics
              containerPort: {{ toJson (.Values.metricsPort | default 8080 | int) }}
          startupProbe:
            httpGet:
              path: /healthz
              port: metrics
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet:
              path: /readyz
              port: metrics
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: metrics
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
      topologySpreadConstraints: {{ toJson .Values.topologySpreadConstraints }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      priorityClassName: {{ toJson .Values.priorityClassName }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kube-usher
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: kube-usher
