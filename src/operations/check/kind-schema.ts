import { isMap, type Json, type JsonMap } from '../../base/json.js';
import { listAt, mapAt, stringAt, valueAt } from '../../base/paths.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { groupVersionPath, type ServedResource } from '../../cluster/discovery.js';

/** The OpenAPI schema of one version of a kind. */
export interface KindSchema {
  root: Json;
  /** What a part of it stands for: itself, unless it refers to another. */
  resolve: (schema: Json | undefined) => Json | undefined;
}

/** From the published OpenAPI, which covers built-in kinds and needs no permission. */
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

/** A CRD's `openAPIV3Schema` as the API server would publish it. */
export function schemaFromCrd(schema: JsonMap): KindSchema {
  return {
    root: withTypeAndObjectMeta(schema),
    resolve: (part) =>
      isMap(part) && part['x-kubernetes-embedded-resource'] === true ? withTypeAndObjectMeta(part) : part,
  };
}

/** Every object has these three fields, whatever its CRD says. */
function withTypeAndObjectMeta(schema: JsonMap): JsonMap {
  const properties = mapAt(schema, ['properties']);
  return {
    ...schema,
    properties: { ...properties, apiVersion: STRING, kind: STRING, metadata: OBJECT_META },
  };
}
