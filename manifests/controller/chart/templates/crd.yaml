apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rulesets.kube-usher.dev
  labels:
    app.kubernetes.io/part-of: kube-usher
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: kube-usher.dev
  scope: Cluster
  names:
    kind: RuleSet
    listKind: RuleSetList
    plural: rulesets
    singular: ruleset
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Rules
          type: integer
          jsonPath: .status.rules
        - name: Mode
          type: string
          jsonPath: .status.mode
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: A set of admission rules for kube-usher. It is the same document as a rules file.
          x-kubernetes-preserve-unknown-fields: true
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            mode:
              description: The mode of each rule that has none of its own. One of enforce, warn.
              type: string
              nullable: true
            rules:
              description: Each rule has a name, a match and one type.
              type: array
              nullable: true
              items:
                type: object
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  name:
                    type: string
                    nullable: true
                  description:
                    description: Shown by check, in audit, and after a denial.
                    type: string
                    nullable: true
                  match:
                    type: array
                    nullable: true
                    items:
                      description: A built-in resource as kubectl names it, workloads, or {group, kind, resource}.
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        group:
                          type: string
                          nullable: true
                        kind:
                          type: string
                          nullable: true
                        resource:
                          type: string
                          nullable: true
                        version:
                          description: The version whose layout the paths follow. The API server converts the others.
                          type: string
                          nullable: true
                        podTemplate:
                          description: Where a custom kind has its pod template, for $pod and $container.
                          type: string
                          nullable: true
                  namespaces:
                    description: The only namespaces where the rule applies.
                    type: array
                    nullable: true
                    items:
                      type: string
                      nullable: true
                  excludeNamespaces:
                    description: Namespaces where the rule does not apply.
                    type: array
                    nullable: true
                    items:
                      type: string
                      nullable: true
                  namespaceSelector:
                    description: The rule applies only in namespaces with these labels.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      matchLabels:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      matchExpressions:
                        type: array
                        nullable: true
                        items:
                          type: object
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            key:
                              type: string
                              nullable: true
                            operator:
                              description: One of In, NotIn, Exists, DoesNotExist.
                              type: string
                              nullable: true
                            values:
                              type: array
                              nullable: true
                              items:
                                type: string
                                nullable: true
                  objectSelector:
                    description: The rule applies only to objects with these labels.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      matchLabels:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      matchExpressions:
                        type: array
                        nullable: true
                        items:
                          type: object
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            key:
                              type: string
                              nullable: true
                            operator:
                              description: One of In, NotIn, Exists, DoesNotExist.
                              type: string
                              nullable: true
                            values:
                              type: array
                              nullable: true
                              items:
                                type: string
                                nullable: true
                  exclude:
                    description: A write that fits all the keys of one entry is left alone.
                    type: array
                    nullable: true
                    items:
                      type: object
                      nullable: true
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        namespaces:
                          description: Globs, with * and ?, for the namespace.
                          type: array
                          nullable: true
                          items:
                            type: string
                            nullable: true
                        names:
                          description: Globs for the object's name, or its generateName while it has none.
                          type: array
                          nullable: true
                          items:
                            type: string
                            nullable: true
                        users:
                          description: Globs for the user. A workload's Pods are created by a controller.
                          type: array
                          nullable: true
                          items:
                            type: string
                            nullable: true
                        groups:
                          description: Globs for any group of the user.
                          type: array
                          nullable: true
                          items:
                            type: string
                            nullable: true
                        objectSelector:
                          description: The labels of the object.
                          type: object
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            matchLabels:
                              type: object
                              nullable: true
                              x-kubernetes-preserve-unknown-fields: true
                            matchExpressions:
                              type: array
                              nullable: true
                              items:
                                type: object
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  key:
                                    type: string
                                    nullable: true
                                  operator:
                                    description: One of In, NotIn, Exists, DoesNotExist.
                                    type: string
                                    nullable: true
                                  values:
                                    type: array
                                    nullable: true
                                    items:
                                      type: string
                                      nullable: true
                  mode:
                    description: warn changes and denies nothing, and says what enforce would do. One of enforce, warn. The default is "enforce".
                    type: string
                    nullable: true
                  failurePolicy:
                    description: What the API server does when it gets no answer. Fail, or Ignore in warn mode. One of Fail, Ignore.
                    type: string
                    nullable: true
                  fillFromOwner:
                    description: Fills an unset field with the name of one of the object's owners.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      field:
                        description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                        type: string
                        nullable: true
                      owner:
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          group:
                            type: string
                            nullable: true
                          kind:
                            type: string
                            nullable: true
                      dropOwner:
                        description: Removes the owner reference once the field is stored. That ends garbage collection through it. The default is false.
                        type: boolean
                        nullable: true
                  normalizeName:
                    description: Turns a name from another system into a DNS-1123 name, on CREATE.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      format:
                        description: 'subdomain: 253 characters, dots allowed. label: 63, no dots. One of subdomain, label. The default is "subdomain".'
                        type: string
                        nullable: true
                      maxLength:
                        description: A lower limit, for names that become part of other names.
                        type: integer
                        nullable: true
                      algorithm:
                        description: How the stem is made. One of readable, compass. The default is "readable".
                        type: string
                        nullable: true
                      suffixFrom:
                        description: A field that holds a stable ID, whose hash ends the name.
                        type: string
                        nullable: true
                      when:
                        description: always also suffixes a valid name that does not end in its ID's hash. One of invalid, always. The default is "invalid".
                        type: string
                        nullable: true
                      action:
                        description: deny refuses the name and states the one to use. One of rename, deny. The default is "rename".
                        type: string
                        nullable: true
                  rewriteImages:
                    description: Moves containers' images to another registry, such as a mirror.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      prefixes:
                        description: The first that matches an image is used.
                        type: array
                        nullable: true
                        items:
                          type: object
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            from:
                              description: A host, and any whole parts after it, such as docker.io or quay.io/team.
                              type: string
                              nullable: true
                            to:
                              description: What replaces it, such as mirror.example.com/hub.
                              type: string
                              nullable: true
                  setFields:
                    description: "Gives fields a value: a default, an enforced one, a copy, or elements of a list. Also removes them."
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      fields:
                        type: array
                        nullable: true
                        items:
                          type: object
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            field:
                              description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                              type: string
                              nullable: true
                            value:
                              description: "What to write: any JSON but null. Beside from or fromNamespace, the fallback."
                              nullable: true
                              x-kubernetes-preserve-unknown-fields: true
                            from:
                              description: A path in the object, whose value is written.
                              type: string
                              nullable: true
                            fromNamespace:
                              description: A label, an annotation or the name of the object's Namespace.
                              type: string
                              nullable: true
                            append:
                              description: Elements that the list must hold. A mount is known by its mountPath, a device by its devicePath, and any other by its name.
                              type: array
                              nullable: true
                              items:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            prepend:
                              description: As append, but a missing element is added at the front.
                              type: array
                              nullable: true
                              items:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            remove:
                              description: true removes the field. If the path ends in [*] or [name=x], it removes the elements where when holds.
                              type: boolean
                              nullable: true
                            overwrite:
                              description: Without it, only an absent or null field is filled. The default is false.
                              type: boolean
                              nullable: true
                            when:
                              description: Requirements that must all hold. Over several elements, In means some, and NotIn none.
                              type: array
                              nullable: true
                              items:
                                type: object
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  field:
                                    description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                                    type: string
                                    nullable: true
                                  operator:
                                    description: As in a label selector. Matches takes globs, Contains looks in a list, and Gt and Lt compare numbers and quantities. One of In, NotIn, Exists, DoesNotExist, Matches, NotMatches, Contains, Gt, Lt.
                                    type: string
                                    nullable: true
                                  values:
                                    type: array
                                    nullable: true
                                    items:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                  selectClass:
                    description: Gives a new claim a default class selector, and a reference to the best class that it selects.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      selectorField:
                        description: The path of the selector. An annotation holds it as a=b,c=d. false if the kind has none. The default is "spec.classSelector".
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                      refField:
                        description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list. The default is "spec.classRef".
                        type: string
                        nullable: true
                      refFormat:
                        description: object writes {apiVersion, kind, name, uid}, and name only the class's name. One of object, name. The default is "object".
                        type: string
                        nullable: true
                      skipIfSet:
                        description: Fields that mean the claim is already placed.
                        type: array
                        nullable: true
                        items:
                          description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                          type: string
                          nullable: true
                      namespaceAnnotation:
                        description: Holds a namespace's default selector, as a=b,c=d. The default is "kube-usher.dev/default-class-selector".
                        type: string
                        nullable: true
                      defaultSelector:
                        description: A label selector, for claims that get no other default.
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          matchLabels:
                            type: object
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          matchExpressions:
                            type: array
                            nullable: true
                            items:
                              type: object
                              nullable: true
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                key:
                                  type: string
                                  nullable: true
                                operator:
                                  description: One of In, NotIn, Exists, DoesNotExist.
                                  type: string
                                  nullable: true
                                values:
                                  type: array
                                  nullable: true
                                  items:
                                    type: string
                                    nullable: true
                      classes:
                        description: The kinds of class to pick from. With none, only the selector is defaulted.
                        type: array
                        nullable: true
                        items:
                          type: object
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            group:
                              type: string
                              nullable: true
                            kind:
                              type: string
                              nullable: true
                            resource:
                              type: string
                              nullable: true
                            where:
                              description: Requirements that a class must all meet.
                              type: array
                              nullable: true
                              items:
                                type: object
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  field:
                                    description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                                    type: string
                                    nullable: true
                                  operator:
                                    description: As in a label selector. Matches takes globs, Contains looks in a list, and Gt and Lt compare numbers and quantities. One of In, NotIn, Exists, DoesNotExist, Matches, NotMatches, Contains, Gt, Lt.
                                    type: string
                                    nullable: true
                                  values:
                                    type: array
                                    nullable: true
                                    items:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                      classKinds:
                        description: A label selector over CRDs. Each one that it matches is a kind of class.
                        type: object
                        nullable: true
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          matchLabels:
                            type: object
                            nullable: true
                            x-kubernetes-preserve-unknown-fields: true
                          matchExpressions:
                            type: array
                            nullable: true
                            items:
                              type: object
                              nullable: true
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                key:
                                  type: string
                                  nullable: true
                                operator:
                                  description: One of In, NotIn, Exists, DoesNotExist.
                                  type: string
                                  nullable: true
                                values:
                                  type: array
                                  nullable: true
                                  items:
                                    type: string
                                    nullable: true
                      onNoMatch:
                        description: What happens to a claim whose selector matches no class. One of warn, deny. The default is "warn".
                        type: string
                        nullable: true
                      restrict:
                        description: Denies a claim that asks for a class that is unknown, or not allowed in its namespace. The default is false.
                        type: boolean
                        nullable: true
                  copyToLabels:
                    description: Keeps labels equal to fields, so that objects can be selected by those fields.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      fields:
                        type: array
                        nullable: true
                        items:
                          description: A path, or {field or fromNamespace, label, default}. A path with [*] writes one label per element.
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            field:
                              description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                              type: string
                              nullable: true
                            fromNamespace:
                              description: "Instead of field: a label, an annotation or the name of the object's Namespace."
                              type: string
                              nullable: true
                            label:
                              description: The whole label key; for a [*] path, a prefix ending in "/".
                              type: string
                              nullable: true
                            default:
                              description: Stands in for an unset field.
                              nullable: true
                              x-kubernetes-preserve-unknown-fields: true
                      prefix:
                        description: Put before the path to make the label key. The default is "".
                        type: string
                        nullable: true
                      encoding:
                        description: safe hashes values that are not valid in a label, raw denies them, sha224 hashes all. One of safe, raw, sha224. The default is "safe".
                        type: string
                        nullable: true
                      whenUnset:
                        description: What becomes of the label of an unset field. One of remove, keep. The default is "remove".
                        type: string
                        nullable: true
                  setOnce:
                    description: Denies changing or unsetting a field once it is set.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      fields:
                        type: array
                        nullable: true
                        items:
                          description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                          type: string
                          nullable: true
                      from:
                        description: create also denies setting a field that was unset when the object was created. One of set, create. The default is "set".
                        type: string
                        nullable: true
                      except:
                        description: Paths under fields that stay free.
                        type: array
                        nullable: true
                        items:
                          description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                          type: string
                          nullable: true
                      exemptUsers:
                        description: These users may correct a value.
                        type: array
                        nullable: true
                        items:
                          type: string
                          nullable: true
                      exemptGroups:
                        description: Members of these groups may correct a value.
                        type: array
                        nullable: true
                        items:
                          type: string
                          nullable: true
                      message:
                        description: Replaces the text of the denial, and makes it a 403.
                        type: string
                        nullable: true
                  require:
                    description: Denies an object whose fields fail some tests.
                    type: object
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      fields:
                        type: array
                        nullable: true
                        items:
                          type: object
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
                            field:
                              description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                              type: string
                              nullable: true
                            operator:
                              description: As in a label selector. Matches takes globs, Contains looks in a list, and Gt and Lt compare numbers and quantities. One of In, NotIn, Exists, DoesNotExist, Matches, NotMatches, Contains, Gt, Lt.
                              type: string
                              nullable: true
                            values:
                              type: array
                              nullable: true
                              items:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            optional:
                              description: An absent field passes too. The default is false.
                              type: boolean
                              nullable: true
                            when:
                              description: Requirements that must all hold. Over several elements, In means some, and NotIn none.
                              type: array
                              nullable: true
                              items:
                                type: object
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  field:
                                    description: A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.
                                    type: string
                                    nullable: true
                                  operator:
                                    description: As in a label selector. Matches takes globs, Contains looks in a list, and Gt and Lt compare numbers and quantities. One of In, NotIn, Exists, DoesNotExist, Matches, NotMatches, Contains, Gt, Lt.
                                    type: string
                                    nullable: true
                                  values:
                                    type: array
                                    nullable: true
                                    items:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                      message:
                        description: Follows the list of what is wrong.
                        type: string
                        nullable: true
            status:
              type: object
              description: Written by the controller.
              properties:
                observedGeneration:
                  type: integer
                  format: int64
                  description: The generation that this status is about.
                rules:
                  type: integer
                  format: int64
                  description: The number of rules.
                mode:
                  type: string
                  description: enforce or warn if every rule has that mode, and otherwise mixed.
                conditions:
                  type: array
                  description: Ready is True once the rules are in force. Otherwise its message says what to do.
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                      observedGeneration:
                        type: integer
                        format: int64
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        type: string
                        format: date-time
