import { isUtf8 } from 'node:buffer';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import type { FromSchema } from 'json-schema-to-ts';
import { InputError } from '../base/errors.js';
import type { JsonMap } from '../base/json.js';
import { parseJsonLazily, type ReserveHeap } from '../server/json-lazy.js';
import { decodeText } from '../base/text.js';
import { nameOf } from '../kubernetes/objects.js';

/**
 * The API server stores objects of at most 2 MiB. A review can hold that three times (the object, its managedFields and
 * the old object), and escapes each `<` as six or seven bytes.
 */
export const MAX_REVIEW_BYTES = 40 * 2 ** 20;
/** The heap limit for a review's text and its parsed parts. The pod's memory limit gives a heap of 256 MiB. */
export const MAX_REVIEW_HEAP = 192 * 2 ** 20;
/** The API server accepts 10,000 levels of nesting, and the review and managedFields add a few more. */
const MAX_DEPTH = 10_100;

/** The `apiVersion` and `kind` of a review and of its reply. */
export const REVIEW_TYPE_META = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview' } as const;

const stringSchema = { type: 'string' } as const;
const mapOrNull = { type: ['object', 'null'] } as const;

/** The schema of the request fields that kube-usher reads. Other fields are not validated. */
const requestSchema = {
  type: 'object',
  required: ['uid', 'kind', 'operation'],
  properties: {
    uid: { type: 'string', minLength: 1, maxLength: 256 },
    kind: {
      type: 'object',
      required: ['version', 'kind'],
      properties: { group: stringSchema, version: stringSchema, kind: stringSchema },
    },
    resource: { type: 'object', properties: { group: stringSchema, resource: stringSchema } },
    subResource: stringSchema,
    name: stringSchema,
    namespace: stringSchema,
    operation: { enum: ['CREATE', 'UPDATE', 'DELETE', 'CONNECT'] },
    userInfo: {
      type: 'object',
      properties: { username: stringSchema, groups: { type: ['array', 'null'], items: stringSchema } },
    },
    dryRun: { type: ['boolean', 'null'] },
    options: { ...mapOrNull, properties: { fieldManager: stringSchema } },
    object: mapOrNull,
    oldObject: mapOrNull,
  },
} as const;

const reviewSchema = {
  type: 'object',
  required: ['apiVersion', 'kind', 'request'],
  properties: {
    apiVersion: { const: REVIEW_TYPE_META.apiVersion },
    kind: { const: REVIEW_TYPE_META.kind },
    request: requestSchema,
  },
} as const;

/** The parts of an AdmissionReview request that we read. */
export type AdmissionRequest = FromSchema<typeof requestSchema> & {
  object?: JsonMap | null;
  oldObject?: JsonMap | null;
};

let isReview: ValidateFunction<{ request: AdmissionRequest }> | undefined;

/** Decodes a review's body. Invalid UTF-8 is replaced instead of rejected, since a RawExtension can store it. */
export function decodeReview(bytes: Buffer): string {
  return bytes.toString('latin1', 0, 2) === '{"' && !isUtf8(bytes) ? bytes.toString() : decodeText(bytes);
}

/**
 * Parses an AdmissionReview v1 and returns its request. Throws `InputError` if the text is not one. Large parts of its
 * objects are parsed on first access, so reading them can also throw an `InputError`, or an error from `reserve`.
 */
export function readReview(body: string, reserve?: ReserveHeap): AdmissionRequest {
  let heap = 0;
  const review: unknown = parseJsonLazily(body, MAX_DEPTH, (bytes) => {
    if (heap + bytes > MAX_REVIEW_HEAP)
      throw new InputError(`it could take more than ${MAX_REVIEW_HEAP / 2 ** 20} MiB of memory to read`);
    reserve?.(bytes);
    heap += bytes;
  });
  isReview ??= new Ajv({ allowUnionTypes: true, meta: false, validateSchema: false }).compile(reviewSchema);
  if (!isReview(review)) throw notAReview(describeSchemaError(isReview.errors?.[0]));
  const { request } = review;
  if (writesMainResource(request) && !request.object)
    throw notAReview(`${request.operation} needs request.object`);
  if (writesMainResource(request) && request.operation === 'UPDATE' && !request.oldObject)
    throw notAReview('UPDATE needs request.oldObject');
  // Force the lazy parse of the name here, so that logging it later cannot throw.
  nameOf(request.object);
  return request;
}

/** Checks whether a request creates or updates the resource itself, as opposed to a subresource. */
export function writesMainResource({ operation, subResource = '' }: AdmissionRequest): boolean {
  return subResource === '' && (operation === 'CREATE' || operation === 'UPDATE');
}

function describeSchemaError({
  instancePath = '',
  message = '',
  params = {},
}: Partial<ErrorObject> = {}): string {
  const allowed: unknown = params.allowedValue ?? params.allowedValues;
  const path = instancePath.slice(1).replaceAll('/', '.') || 'it';
  return `${path} ${message}${allowed === undefined ? '' : ` ${JSON.stringify(allowed)}`}`;
}

function notAReview(reason: string): InputError {
  return new InputError(`not an AdmissionReview v1: ${reason}`);
}
