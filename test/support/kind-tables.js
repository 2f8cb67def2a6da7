import { emptyStructs } from './empty-structs.js';

// Makes the files of src/kubernetes/tables from an API server's discovery and OpenAPI documents.

const pathOf = (groupVersion) => (groupVersion === 'v1' ? '/api/v1' : `/apis/${groupVersion}`);
const compare = (left, right) => Number(left > right) - Number(left < right);

/** Shortens `io.k8s.api.core.v1.Pod` to `core.v1.Pod`. */
const shortName = (name) => name.split('.').slice(-3).join('.');

/** Go types that admission sees in another form than OpenAPI allows. An unset time may be null. */
const SPECIAL_TYPES = {
  Quantity: 'quantity',
  IntOrString: 'int-or-string',
  Time: 'string?',
  MicroTime: 'string?',
};
/** Other structs are always there today too, but a later release could leave out an empty one. */
const ALWAYS_THERE = ['metadata', 'spec', 'template', 'jobTemplate'];

/** Kubernetes 1.30 gives these fields as null where the release that the table comes from leaves them out. */
const NULL_IN_OLDER_RELEASES = [
  'batch.v1.PodFailurePolicyRule.onExitCodes',
  'batch.v1.PodFailurePolicyRule.onPodConditions',
  'batch.v1.PodFailurePolicyOnExitCodesRequirement.containerName',
];

/** Returns the mark of a field, given what admission gets for its empty struct. With nothing to go by, it may be null. */
function markOf(key, struct) {
  if (!struct || struct[key] === null) return '?';
  // A template's metadata is often empty, so only that of a whole object counts.
  const isThere = struct[key] && ALWAYS_THERE.includes(key) && (key !== 'metadata' || struct.kind);
  return isThere ? '!' : '';
}

/** Returns a schema's type in the table's notation, and adds the structs that it refers to. */
function typeOf(schema, schemas, structs) {
  const name = (schema.$ref ?? schema.allOf?.[0].$ref)?.split('/').at(-1);
  if (name !== undefined) {
    const { properties } = schemas[name];
    if (!properties) return SPECIAL_TYPES[name.split('.').at(-1)] ?? typeOf(schemas[name], schemas, structs);
    // The entry comes first, since a struct may refer to itself.
    if (!structs.has(shortName(name))) {
      const fields = {};
      structs.set(shortName(name), fields);
      for (const [key, field] of Object.entries(properties)) fields[key] = typeOf(field, schemas, structs);
    }
    return shortName(name);
  }
  if (schema.type === 'array') return `[]${typeOf(schema.items, schemas, structs)}`;
  if (schema.additionalProperties) return `{}${typeOf(schema.additionalProperties, schemas, structs)}`;
  return schema.type === undefined || schema.type === 'object' ? 'any' : schema.type;
}

/** Returns the resources that an API server serves, and the fields of their structs. */
export async function servedKinds(plane) {
  const { groups } = await plane.get('/apis');
  const groupVersions = [
    'v1',
    ...groups.flatMap(({ versions }) => versions.map((each) => each.groupVersion)),
  ];
  const [resources, structs, kinds] = [new Map(), new Map(), []];
  for (const groupVersion of groupVersions) {
    const [version, group = ''] = groupVersion.split('/').reverse();
    const { schemas } = (await plane.get(`/openapi/v3${pathOf(groupVersion)}`)).components;
    const served = (await plane.get(pathOf(groupVersion))).resources;
    for (const { name, kind, namespaced, shortNames = [], verbs } of served) {
      if (!verbs.includes('watch')) continue;
      const isOurs = (type) => type.group === group && type.version === version && type.kind === kind;
      const $ref = Object.keys(schemas).find((key) =>
        schemas[key]['x-kubernetes-group-version-kind']?.some(isOurs),
      );
      const key = `${group} ${kind}`;
      if (!resources.has(key))
        resources.set(key, { group, kind, resource: name, namespaced, shortNames, types: {} });
      const type = (resources.get(key).types[version] = typeOf({ $ref }, schemas, structs));
      kinds.push({ type, path: `${pathOf(groupVersion)}${namespaced ? '/namespaces/default' : ''}/${name}` });
    }
  }
  const empty = await emptyStructs(plane, kinds, structs);
  for (const [name, fields] of structs)
    for (const [key, type] of Object.entries(fields))
      if (NULL_IN_OLDER_RELEASES.includes(`${name}.${key}`)) fields[key] += '?';
      else if (!type.endsWith('?')) fields[key] += markOf(key, empty.get(name));
  return { resources, structs, empty };
}

/** Returns the text of both files, with a line for each resource and struct so that a new release gives a short diff. */
export async function kindTables(plane) {
  const { resources, structs } = await servedKinds(plane);
  const lines = (map, print) =>
    [...map]
      .sort(([left], [right]) => compare(left, right))
      .map(print)
      .join(',\n');
  const { major, minor } = await plane.get('/version');
  return {
    resources: `{"release":"${major}.${minor}","resources":[\n${lines(resources, ([, resource]) => JSON.stringify(resource))}\n]}\n`,
    types: `{\n${lines(structs, ([name, fields]) => `"${name}":${JSON.stringify(fields)}`)}\n}\n`,
  };
}
