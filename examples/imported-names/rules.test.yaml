# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: renames, and records the original
    object:
      apiVersion: platform.example.com/v1
      kind: Tenant
      metadata: {name: Café Zürich (EU)}
      spec: {crmId: "0042"}
    expect:
      fields:
        metadata.name: cafe-zurich-eu-1e20f383
        metadata.annotations["kube-usher.dev/original-name"]: Café Zürich (EU)

  - name: keeps a valid name
    object:
      apiVersion: platform.example.com/v1
      kind: Tenant
      metadata: {name: already-valid}
      spec: {crmId: "0043"}
    expect: {unchanged: true}
