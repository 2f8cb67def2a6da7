{{- if (.Values.serviceMonitor).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kube-usher
  namespace: "{{ .Release.Namespace }}"
  labels:
    {{- range $key, $value := (.Values.serviceMonitor).labels }}
    {{ toJson $key }}: {{ kindIs "string" $value | ternary $value (toJson $value) | toJson }}
    {{- end }}
    app.kubernetes.io/name: kube-usher
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: kube-usher
  endpoints:
    - port: metrics
      path: /metrics
{{- end }}
