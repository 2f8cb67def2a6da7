{{- if not (kindIs "slice" (kindIs "invalid" .Values.readers | ternary (fromJsonArray "[{\"apiGroup\":\"rbac.authorization.k8s.io\",\"kind\":\"Group\",\"name\":\"system:authenticated\"}]") .Values.readers)) }}
{{- fail "readers must be a list of RBAC subjects, such as [{kind: Group, name: sre}]" }}
{{- end }}
{{- range (kindIs "invalid" .Values.readers | ternary (fromJsonArray "[{\"apiGroup\":\"rbac.authorization.k8s.io\",\"kind\":\"Group\",\"name\":\"system:authenticated\"}]") .Values.readers) }}
{{- if not (and (kindIs "map" .) .kind .name) }}
{{- fail "readers must be a list of RBAC subjects, such as [{kind: Group, name: sre}]" }}
{{- end }}
{{- end }}
{{- if or (lt (.Values.port | default 8443 | int) 1024) (gt (.Values.port | default 8443 | int) 65535) }}
{{- fail "port must be from 1024 to 65535" }}
{{- end }}
{{- if or (lt (.Values.metricsPort | default 8080 | int) 1024) (gt (.Values.metricsPort | default 8080 | int) 65535) }}
{{- fail "metricsPort must be from 1024 to 65535" }}
{{- end }}
{{- if eq (.Values.port | default 8443 | int) (.Values.metricsPort | default 8080 | int) }}
{{- fail "port and metricsPort must differ" }}
{{- end }}
{{- if hasKey (.Values.podLabels | default dict) "app.kubernetes.io/name" }}
{{- fail "podLabels cannot set app.kubernetes.io/name, which the install uses" }}
{{- end }}
{{- if hasKey (.Values.podLabels | default dict) "pod-template-hash" }}
{{- fail "podLabels cannot set pod-template-hash, which the install uses" }}
{{- end }}
{{- if hasKey (.Values.podAnnotations | default dict) "kube-usher.dev/rules-hash" }}
{{- fail "podAnnotations cannot set kube-usher.dev/rules-hash, which the install uses" }}
{{- end }}
{{- if hasKey ((.Values.serviceMonitor).labels | default dict) "app.kubernetes.io/name" }}
{{- fail "serviceMonitor.labels cannot set app.kubernetes.io/name, which the install uses" }}
{{- end }}
