# Lets Kyma Applications be created under the names that they have in Compass.
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: { name: kyma }
rules:
  - name: application-name
    match:
      - { group: applicationconnector.kyma-project.io, kind: Application, resource: applications }
    normalizeName:
      algorithm: compass
      format: label
      maxLength: 53 # Kyma appends "-validator"
      suffixFrom: spec.compassMetadata.applicationId

  # The stored name may differ from the one in Compass, so an agent must match by this label.
  - name: application-id-label
    match:
      - { group: applicationconnector.kyma-project.io, kind: Application, resource: applications }
    copyToLabels:
      fields:
        - { field: spec.compassMetadata.applicationId, label: kube-usher.dev/application-id }
