# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
objects: [objects.yaml]
cases:
  - name: picks the restricted class in a gold namespace
    object:
      apiVersion: database.example.com/v1
      kind: MySQLInstance
      metadata: {name: db, namespace: bank}
    expect:
      fields:
        spec.classRef.name: replicated

  - name: picks the other class elsewhere
    object:
      apiVersion: database.example.com/v1
      kind: MySQLInstance
      metadata: {name: db, namespace: blog}
    expect:
      fields:
        spec.classRef.name: single

  - name: denies naming the restricted class elsewhere
    object:
      apiVersion: database.example.com/v1
      kind: MySQLInstance
      metadata: {name: db, namespace: blog}
      spec: {classRef: {apiVersion: cloud.example.com/v1, kind: SQLClass, name: replicated}}
    expect: {denied: not allowed in this namespace}

  - name: allows naming it in a gold namespace
    object:
      apiVersion: database.example.com/v1
      kind: MySQLInstance
      metadata: {name: db, namespace: bank}
      spec: {classRef: {apiVersion: cloud.example.com/v1, kind: SQLClass, name: replicated}}
    expect: {unchanged: true}
