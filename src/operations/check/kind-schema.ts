import { isMap, type Json, type JsonMap } from '../../base/json.js';
import { listAt, mapAt, stringAt, valueAt } from '../../base/paths.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { groupVersionPath, type ServedResource } from '../../cluster/discovery.js';

/** The OpenAPI schema of one version of a kind. */
export interface KindSchema {
  root: Json;
  /** Resolves a subschema: follows a `$ref`, or in a CRD adds the implicit fields of an embedded resource. */
  resolve: (schema: Json | undefined) => Json | undefined;
}

/**
 * Reads a kind's schema from the cluster's OpenAPI v3 document, which covers built-in kinds and needs no special
 * permission. Returns `undefined` if no schema is published.
 */
export async function readPublishedSchema(
  client: ApiClient,
  served: ServedResource,
): Promise<KindSchema | undefined> {
  const document = await ignoreNotFound(client.get(`/openapi/v3${groupVersionPath(served)}`));
  const schemas = mapAt(document, ['components', 'schemas']);
  const isOurKind = (type: Json): boolean =>
    (['group', 'version', 'kind'] as const).every((key) => stringAt(type, [key]) === served[key]);
  const root = Object.values(schemas).find((schema) =>
    listAt(schema, ['x-kubernetes-group-version-kind']).some(isOurKind),
  );
  if (root === undefined) return undefined;
  return {
    root,
    resolve(schema) {
      const reference = stringAt(schema, ['$ref']) || stringAt(schema, ['allOf', 0, '$ref']);
      return reference === '' ? schema : valueAt(schemas, [reference.slice(reference.lastIndexOf('/') + 1)]);
    },
  };
}

const [STRING, INTEGER, BOOLEAN] = [{ type: 'string' }, { type: 'integer' }, { type: 'boolean' }];
const objectSchema = (properties: JsonMap): JsonMap => ({ type: 'object', properties });
const arraySchema = (items: JsonMap): JsonMap => ({ type: 'array', items });

const OBJECT_META = objectSchema({
  annotations: { type: 'object', additionalProperties: STRING },
  creationTimestamp: STRING,
  deletionGracePeriodSeconds: INTEGER,
  deletionTimestamp: STRING,
  finalizers: arraySchema(STRING),
  generateName: STRING,
  generation: INTEGER,
  labels: { type: 'object', additionalProperties: STRING },
  managedFields: arraySchema(
    objectSchema({
      apiVersion: STRING,
      fieldsType: STRING,
      fieldsV1: { type: 'object' },
      manager: STRING,
      operation: STRING,
      subresource: STRING,
      time: STRING,
    }),
  ),
  name: STRING,
  namespace: STRING,
  ownerReferences: arraySchema(
    objectSchema({
      apiVersion: STRING,
      blockOwnerDeletion: BOOLEAN,
      controller: BOOLEAN,
      kind: STRING,
      name: STRING,
      uid: STRING,
    }),
  ),
  resourceVersion: STRING,
  selfLink: STRING,
  uid: STRING,
});

/** Converts a CRD's `openAPIV3Schema` to the schema that the API server would publish. */
export function schemaFromCrd(schema: JsonMap): KindSchema {
  return {
    root: withTypeAndObjectMeta(schema),
    resolve: (part) =>
      isMap(part) && part['x-kubernetes-embedded-resource'] === true ? withTypeAndObjectMeta(part) : part,
  };
}

/** Adds `apiVersion`, `kind` and `metadata`, which every object has regardless of its CRD's schema. */
function withTypeAndObjectMeta(schema: JsonMap): JsonMap {
  const properties = mapAt(schema, ['properties']);
  return {
    ...schema,
    properties: { ...properties, apiVersion: STRING, kind: STRING, metadata: OBJECT_META },
  };
}
