# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: team-label}
rules:
  - name: team-label
    match:
      - {group: apps, kind: Deployment, resource: deployments}
      - {group: apps, kind: StatefulSet, resource: statefulsets}
      - {group: batch, kind: CronJob, resource: cronjobs}
    namespaceSelector:
      matchLabels: {example.com/chargeback: "true"}
    copyToLabels:
      fields:
        - {fromNamespace: metadata.labels.team, label: team, default: unassigned}
