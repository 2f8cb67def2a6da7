# yaml-language-server: $schema=../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
presets: [kyma]
cases:
  - name: renames as Compass does, and labels the ID
    object:
      apiVersion: applicationconnector.kyma-project.io/v1alpha1
      kind: Application
      metadata: { name: -123wordpress }
      spec: { compassMetadata: { applicationId: 5f0d7c2e } }
    expect:
      fields:
        metadata.name: mp-123wordpress-ba277a58
        metadata.annotations["kube-usher.dev/original-name"]: -123wordpress
        metadata.labels["kube-usher.dev/application-id"]: 5f0d7c2e

  - name: keeps a valid name
    object:
      apiVersion: applicationconnector.kyma-project.io/v1alpha1
      kind: Application
      metadata: { name: wordpress }
      spec: { compassMetadata: { applicationId: 5f0d7c2e } }
    expect:
      fields:
        metadata.name: wordpress
        metadata.annotations: null

  - name: leaves an Application with a valid name and no ID alone
    object:
      apiVersion: applicationconnector.kyma-project.io/v1alpha1
      kind: Application
      metadata: { name: wordpress }
    expect: { unchanged: true }
