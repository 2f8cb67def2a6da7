apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: applications.argoproj.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - argoproj.io
        apiVersions:
          - "*"
        resources:
          - applications
        operations:
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: argocd_project_spec_project
      expression: |-
        // argocd-project: spec.project
        !(request.userInfo.?username.orValue("") in ["platform-admin"])
        ? ((type(oldObject.?spec.orValue(null)) != map || oldObject.?spec.?project.orValue(null) in [dyn(null), dyn("")]) &&
           (type(object.?spec.orValue(null)) != map || object.?spec.?project.orValue(null) in [dyn(null), dyn("")])
           ? {}
           : [type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?project.orValue(dyn(null)) : null] !=
             [type(object.?spec.orValue(null)) == map ? object.?spec.?project.orValue(dyn(null)) : null]
             ? {"Invalid": "spec.project" +
               ": Invalid value: " +
               [type(object.?spec.orValue(null)) == map ? object.?spec.?project.orValue(dyn(null)) : null].map(value,
                 type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
               ": field is immutable"}
             : [[
                 dyn(type(oldObject.?spec.orValue(null)) == map ? oldObject.?spec.?project.orValue(dyn(null)) : null),
                 dyn(type(object.?spec.orValue(null)) == map ? object.?spec.?project.orValue(dyn(null)) : null)].map(value,
                 "%s".format([[value]]))].map(texts,
                 [texts[0]] != [texts[1]] && texts.exists(text, size(text) > 500000 || text.matches("\\d{16}\\."))
                 ? (texts.exists(text, size(text) > 20000)
                    ? {"Forbidden":
                        "spec.project: over 20000 characters, with a whole number that is written as a decimal, which is more than the policy can compare"}
                    : [texts.map(text,
                        text.findAll("\\d{16,19}(\\.0{6})?").map(number, quantity(number.contains(".") ? string(double(number)) : number)))]
                        .exists(numbers,
                          [numbers[0]] != [numbers[1]])
                      ? {"Invalid": "spec.project" +
                        ": Invalid value: " +
                        [type(object.?spec.orValue(null)) == map ? object.?spec.?project.orValue(dyn(null)) : null].map(value,
                          type(value) == double
                          ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                        ": field is immutable"}
                      : {})
                 : {})[0])
        : {}
    - name: denials
      expression: "[variables.argocd_project_spec_project]"
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: applications.argoproj.io.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: applications.argoproj.io.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  matchConstraints:
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        resources:
          - deployments
          - deployments/status
        operations:
          - UPDATE
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-usher
  failurePolicy: Fail
  variables:
    - name: pinned_spec_spec
      expression: |-
        // pinned-spec: spec
        !(request.userInfo.?username.orValue("") in ["platform-admin"])
        ? (oldObject.metadata.?labels[?"example.com/pinned"] == optional.of("true") ||
           object.metadata.?labels[?"example.com/pinned"] == optional.of("true")
           ? [oldObject.spec].map(oldMap,
               [object.spec].map(newMap,
                 size(oldMap) > 3000 || size(newMap) > 3000
                 ? ([oldMap] != [newMap] ? {"Forbidden": "spec: over 3000 keys, which is more than the policy can compare"} : {})
                 : [oldMap.filter(key, !(key in ["replicas"]) && [oldMap[?key]] != [newMap[?key]]) +
                   newMap.filter(key, !(key in ["replicas"]) && !(key in oldMap))].map(changed,
                     size(changed) > 0
                     ? {"Invalid": ("spec" +
                        (size(changed[0]) <= 80 && changed[0].matches("^[\\w/:$-]+$")
                         ? "." + changed[0]
                         : "[" + ["%s".format([[changed[0]]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0] + "]")) +
                       ": Invalid value: " +
                       [newMap[?changed[0]].orValue(null)].map(value,
                         type(value) == double
                         ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
                       ": field is immutable"}
                     : {})[0])[0])[0]
           : {})
        : {}
    - name: pinned_spec_metadata_labels
      expression: |-
        // pinned-spec: metadata.labels
        !(request.userInfo.?username.orValue("") in ["platform-admin"])
        ? (oldObject.metadata.?labels[?"example.com/pinned"] == optional.of("true") &&
           object.metadata.?labels[?"example.com/pinned"] != optional.of("true")
           ? {"Invalid": "metadata.labels" +
             ": Invalid value: " +
             [object.metadata.?labels.orValue(dyn(null))].map(value,
               type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
             ": this takes the object out of the rule's selector"}
           : {})
        : {}
    - name: service_account_spec_template_spec_serviceAccountName
      expression: |-
        // service-account: spec.template.spec.serviceAccountName
        !(request.userInfo.?username.orValue("") in ["platform-admin"])
        ? (oldObject.spec.template.spec.?serviceAccountName.orValue("") == "" && object.spec.template.spec.?serviceAccountName.orValue("") == ""
           ? {}
           : [oldObject.spec.template.spec.?serviceAccountName] != [object.spec.template.spec.?serviceAccountName]
             ? {"Invalid": "spec.template.spec.serviceAccountName" +
               ": Invalid value: " +
               [object.spec.template.spec.?serviceAccountName.orValue(dyn(null))].map(value,
                 type(value) == double ? string(value) : ["%s".format([[value]])].map(text, size(text) > 84 ? "..." : text.substring(1, size(text) - 1))[0])[0] +
               ": field is immutable"}
             : {})
        : {}
    - name: denials
      expression: |-
        dyn([variables.pinned_spec_spec]) +
        dyn([variables.pinned_spec_metadata_labels]) +
        dyn([variables.service_account_spec_template_spec_serviceAccountName])
    - name: forbidden
      expression: variables.denials.map(denial, "Forbidden" in denial, denial.Forbidden)
    - name: invalid
      expression: variables.denials.map(denial, "Invalid" in denial, denial.Invalid)
  validations:
    - expression: size(variables.forbidden) == 0
      reason: Forbidden
      message: a rule forbids this write
      messageExpression: string(variables.forbidden[?0].orValue(""))
    - expression: size(variables.invalid) == 0
      reason: Invalid
      message: the update changes a frozen field
      messageExpression: '[variables.invalid.join(", ")].map(text, size(text) > 1250 ? text.substring(0, 1250) + "..." : text)[0]'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: deployments.apps.kube-usher.dev
  labels:
    app.kubernetes.io/name: kube-usher
    kube-usher.dev/policy: "true"
spec:
  policyName: deployments.apps.kube-usher.dev
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: zz-kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kube-usher
  annotations:
    admissions.enforcer/disabled: "true"
  labels:
    app.kubernetes.io/name: kube-usher
webhooks: []
