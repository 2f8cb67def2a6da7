import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import type { FromSchema } from 'json-schema-to-ts';
import { InputError } from '../kubernetes/input-error.js';
import type { JsonMap } from '../kubernetes/json.js';
import { parseJson } from '../kubernetes/json-text.js';

/** An UPDATE carries two objects of up to 3 MiB, so 7 MiB is possible. */
export const MAX_REVIEW_BYTES = 8 * 2 ** 20;
/** Far beyond any real object, and shallow enough to compare and print recursively. */
const MAX_DEPTH = 500;
/** `{}` is two bytes of text and some 60 of heap, so bytes alone do not bound memory. */
const MAX_BRACKETS = 1_000_000;

export const REVIEW_HEADER = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview' } as const;

const text = { type: 'string' } as const;
const mapOrNull = { type: ['object', 'null'] } as const;

/** The parts of a request that are read. The others may be anything. */
const requestSchema = {
  type: 'object',
  required: ['uid', 'kind', 'operation'],
  properties: {
    uid: { type: 'string', minLength: 1, maxLength: 256 },
    kind: {
      type: 'object',
      required: ['version', 'kind'],
      properties: { group: text, version: text, kind: text },
    },
    resource: { type: 'object', properties: { group: text, resource: text } },
    subResource: text,
    name: text,
    namespace: text,
    operation: { enum: ['CREATE', 'UPDATE', 'DELETE', 'CONNECT'] },
    userInfo: { type: 'object', properties: { groups: { type: ['array', 'null'], items: text } } },
    options: { ...mapOrNull, properties: { fieldManager: text } },
    object: mapOrNull,
    oldObject: mapOrNull,
  },
} as const;

const reviewSchema = {
  type: 'object',
  required: ['apiVersion', 'kind', 'request'],
  properties: {
    apiVersion: { const: REVIEW_HEADER.apiVersion },
    kind: { const: REVIEW_HEADER.kind },
    request: requestSchema,
  },
} as const;

export type AdmissionRequest = FromSchema<typeof requestSchema> & {
  object?: JsonMap | null;
  oldObject?: JsonMap | null;
};

let isReview: ValidateFunction<{ request: AdmissionRequest }> | undefined;

/** The request in the text of an AdmissionReview v1. An `InputError` says why it is not one. */
export function readReview(body: string): AdmissionRequest {
  if (body.length > MAX_BRACKETS && count(body, '{') + count(body, '[') > MAX_BRACKETS) {
    throw new InputError(`more than ${MAX_BRACKETS} maps and lists`);
  }
  const review: unknown = parseJson(body, MAX_DEPTH);
  isReview ??= new Ajv({ allowUnionTypes: true, meta: false, validateSchema: false }).compile(reviewSchema);
  if (!isReview(review)) throw notAReview(describe(isReview.errors?.[0]));
  const { request } = review;
  if (isJudged(request) && !request.object) throw notAReview(`${request.operation} needs request.object`);
  if (isJudged(request) && request.operation === 'UPDATE' && !request.oldObject)
    throw notAReview('UPDATE needs request.oldObject');
  return request;
}

/** Only CREATE and UPDATE of the main resource are judged. */
export function isJudged({ operation, subResource = '' }: AdmissionRequest): boolean {
  return subResource === '' && (operation === 'CREATE' || operation === 'UPDATE');
}

function describe({ instancePath = '', message = '', params = {} }: Partial<ErrorObject> = {}): string {
  const allowed: unknown = params.allowedValue ?? params.allowedValues;
  const place = instancePath.slice(1).replaceAll('/', '.') || 'it';
  return `${place} ${message}${allowed === undefined ? '' : ` ${JSON.stringify(allowed)}`}`;
}

function notAReview(reason: string): InputError {
  return new InputError(`not an AdmissionReview v1: ${reason}`);
}

function count(body: string, character: string): number {
  let found = 0;
  for (let at = body.indexOf(character); at !== -1; at = body.indexOf(character, at + 1)) found++;
  return found;
}
