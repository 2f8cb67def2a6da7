# Keeps OpenReports objects current, once an hour. It needs kube-usher's install and the CRDs of OpenReports.
apiVersion: v1
kind: ServiceAccount
metadata: {name: kube-usher-audit, namespace: kube-usher}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kube-usher-audit}
rules:
  # What the rules match, and what they look up. These are for examples/platform: change them to fit yours.
  - {apiGroups: [""], resources: [pods, services, persistentvolumeclaims, namespaces], verbs: [list]}
  - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [list]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list]}
  - {apiGroups: [networking.k8s.io], resources: [ingresses, ingressclasses], verbs: [list]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list]}
  # The reports.
  - {apiGroups: [openreports.io], resources: [reports, clusterreports], verbs: [list, create]}
  - {apiGroups: [openreports.io], resources: [reports, clusterreports], resourceNames: [kube-usher], verbs: [patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kube-usher-audit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kube-usher-audit}
subjects: [{kind: ServiceAccount, name: kube-usher-audit, namespace: kube-usher}]
---
# The install's Role for reading the rules, in case --reader has narrowed who has it.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: kube-usher-audit, namespace: kube-usher}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: kube-usher-rules}
subjects: [{kind: ServiceAccount, name: kube-usher-audit, namespace: kube-usher}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: kube-usher-audit, namespace: kube-usher}
spec:
  schedule: "17 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      template:
        spec:
          serviceAccountName: kube-usher-audit
          restartPolicy: Never
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: audit
              image: kube-usher:0.1.0 # Set your own.
              args: [audit, --write-reports]
              resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 512Mi}}
              securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
