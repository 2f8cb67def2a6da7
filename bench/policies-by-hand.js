import { FIELDS } from './harness.js';

// What a careful person would write instead of our rules: one JSON patch, which is faster than an apply
// configuration, no conditions and no second run.
// Each does its rule's job on a create whose values are valid.

const add = (path, value) => `JSONPatch{op: "add", path: ${path}, value: ${value}}`;

export const LABELS_BY_HAND = [
  `(has(object.metadata.labels) ? [] : [${add('"/metadata/labels"', '{}')}])`,
  ...FIELDS.map((field) => {
    const path = `"/metadata/labels/example.com~1spec.${field}"`;
    return `(object.?spec.?${field}.orValue("") != "" ? [${add(path, `object.spec.${field}`)}]
      : object.metadata.?labels[?"example.com/spec.${field}"].hasValue() ? [JSONPatch{op: "remove", path: ${path}}] : [])`;
  }),
].join(' + ');

const lacks = (path) => `!c.?${path.replaceAll('.', '.?')}.hasValue()`;
const inContainers = (path, value, condition = lacks(path)) =>
  `object.spec.containers.transformList(i, c, ${condition},
    ${add(`"/spec/containers/" + string(i) + "/${path.replaceAll('.', '/')}"`, value)})`;
const request = (name, value) =>
  inContainers(
    `resources.requests.${name}`,
    value,
    `${lacks(`resources.requests.${name}`)} && ${lacks(`resources.limits.${name}`)} && !has(object.spec.resources)`,
  );

const IS_LINUX = 'object.spec.?os.?name.orValue("") != "windows"';
const HAS_BIDIRECTIONAL_MOUNT =
  'c.?volumeMounts.orValue([]).exists(m, m.?mountPropagation.orValue("") == "Bidirectional")';
const NEEDS_ESCALATION = `(c.?securityContext.?privileged.orValue(false) && ${HAS_BIDIRECTIONAL_MOUNT}
  || "CAP_SYS_ADMIN" in c.?securityContext.?capabilities.?add.orValue([]))`;
const HAS_SECCOMP = `object.spec.?securityContext.?seccompProfile.hasValue()
  || object.metadata.?annotations[?"seccomp.security.alpha.kubernetes.io/pod"].hasValue()`;

const ON_LINUX = [
  inContainers('securityContext.privileged', 'false', `!${HAS_BIDIRECTIONAL_MOUNT}`),
  inContainers('securityContext.allowPrivilegeEscalation', 'false', `!${NEEDS_ESCALATION}`),
  `(${HAS_SECCOMP} ? [] : [${add('"/spec/securityContext/seccompProfile"', '{"type": "RuntimeDefault"}')}])`,
  inContainers('securityContext.capabilities', '{}'),
  inContainers(
    'securityContext.capabilities.drop',
    'c.?securityContext.?capabilities.?drop.orValue([]) + ["ALL"]',
    '!("ALL" in c.?securityContext.?capabilities.?drop.orValue([]))',
  ),
].join(' + ');

export const CONTAINER_DEFAULTS_BY_HAND = [
  inContainers('resources.requests', '{}'),
  request('cpu', '"100m"'),
  request('memory', '"128Mi"'),
  inContainers('securityContext', '{}'),
  inContainers('securityContext.runAsNonRoot', 'true', 'true'),
  `(${IS_LINUX} ? ${ON_LINUX} : [])`,
].join(' + ');

/** A policy with one patch for the creates of a resource, and its binding. */
export function policyByHand({ group, resource }, expression) {
  const object = (kind, spec) => ({
    apiVersion: 'admissionregistration.k8s.io/v1beta1',
    kind,
    metadata: { name: resource },
    spec,
  });
  return [
    object('MutatingAdmissionPolicy', {
      matchConstraints: {
        resourceRules: [
          { apiGroups: [group], apiVersions: ['v1'], resources: [resource], operations: ['CREATE'] },
        ],
      },
      reinvocationPolicy: 'Never',
      mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression } }],
    }),
    object('MutatingAdmissionPolicyBinding', { policyName: resource }),
  ];
}
