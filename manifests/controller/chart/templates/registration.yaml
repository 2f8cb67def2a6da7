{{- if .Values.registration }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-usher-rules
  namespace: "{{ .Release.Namespace }}"
  labels:
    app.kubernetes.io/name: kube-usher
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
{{- end }}
