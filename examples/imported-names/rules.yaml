# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: imported-names}
rules:
  - name: tenant-name
    match:
      - {group: platform.example.com, kind: Tenant, resource: tenants}
    normalizeName:
      format: label
      suffixFrom: spec.crmId
