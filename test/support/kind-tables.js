// Makes the files of src/kubernetes/tables from an API server's discovery and OpenAPI documents.

const pathOf = (groupVersion) => (groupVersion === 'v1' ? '/api/v1' : `/apis/${groupVersion}`);
const compare = (left, right) => Number(left > right) - Number(left < right);

/** Shortens `io.k8s.api.core.v1.Pod` to `core.v1.Pod`. */
const shortName = (name) => name.split('.').slice(-3).join('.');

/** Returns a schema's type in the table's notation, and adds the structs that it refers to. */
function typeOf(schema, schemas, structs) {
  const name = (schema.$ref ?? schema.allOf?.[0].$ref)?.split('/').at(-1);
  if (name !== undefined) {
    const { properties } = schemas[name];
    if (!properties) return typeOf(schemas[name], schemas, structs);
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

/** Returns the text of both files, with a line for each resource and struct so that a new release gives a short diff. */
export async function kindTables(plane) {
  const { groups } = await plane.get('/apis');
  const groupVersions = [
    'v1',
    ...groups.flatMap(({ versions }) => versions.map((each) => each.groupVersion)),
  ];
  const [resources, structs] = [new Map(), new Map()];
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
      resources.get(key).types[version] = typeOf({ $ref }, schemas, structs);
    }
  }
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
