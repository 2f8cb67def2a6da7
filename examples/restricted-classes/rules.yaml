# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: restricted-classes}
rules:
  - name: mysql-class
    match:
      - {group: database.example.com, kind: MySQLInstance, resource: mysqlinstances}
    selectClass:
      classKinds:
        matchLabels: {crossplane.io/resource-claim: MySQLInstance}
      defaultSelector: {matchLabels: {engine: mysql}}
      restrict: true
