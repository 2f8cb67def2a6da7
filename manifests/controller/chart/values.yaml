image: kube-usher:0.1.0
replicas: 2
resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    memory: 512Mi
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        app.kubernetes.io/name: kube-usher
    matchLabelKeys:
      - pod-template-hash
port: 8443
metricsPort: 8080
podLabels: {}
podAnnotations: {}
hostNetwork: false
imagePullSecrets: []
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
serviceMonitor:
  enabled: false
  labels: {}
readers:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:authenticated
registration: true
