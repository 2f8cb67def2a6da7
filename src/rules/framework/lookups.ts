import { getOwn, type Json, type JsonMap } from '../../base/json.js';
import { stringAt, valueAt, type Path } from '../../base/paths.js';
import {
  ANNOTATIONS,
  isTerminating,
  labelsOf,
  nameOf,
  namespaceOf,
  type Resource,
} from '../../kubernetes/objects.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import { pickFields } from './pick-fields.js';

/** Objects that a rule looks up, and the little of them that it reads. */
export interface Watch extends Resource {
  keepLabels: boolean;
  keepAnnotations: readonly string[];
  /** With any, whole objects are fetched, and not only their metadata. */
  keepFields?: readonly Path[];
  /** An object that lacks one of these label keys is of no use, and need not be fetched. */
  onlyWithLabels?: readonly string[];
  /** On CRDs: the resource of each one that any of these matches is looked up too, as a kind of class. */
  kindSelectors?: readonly LabelMatcher[];
  /** On CRDs: the annotations to keep of the objects of those resources. */
  kindAnnotations?: readonly string[];
}

/** A watch that serves the readers of two on one resource. */
export function mergeWatches(left: Watch, right: Watch): Watch {
  return {
    ...right,
    keepLabels: left.keepLabels || right.keepLabels,
    keepAnnotations: [...new Set([...left.keepAnnotations, ...right.keepAnnotations])],
    keepFields: [...(left.keepFields ?? []), ...(right.keepFields ?? [])],
    onlyWithLabels: left.onlyWithLabels?.filter((key) => right.onlyWithLabels?.includes(key)),
    kindSelectors: [...(left.kindSelectors ?? []), ...(right.kindSelectors ?? [])],
    kindAnnotations: [...(left.kindAnnotations ?? []), ...(right.kindAnnotations ?? [])],
  };
}

/** What is kept of a watched object. */
export interface Summary {
  apiVersion: string;
  kind: string;
  namespace: string;
  name: string;
  uid: string;
  /** RFC 3339 in UTC, so it sorts as text. */
  created: string;
  terminating: boolean;
  labels: Readonly<JsonMap>;
  annotations: Readonly<Record<string, string>>;
  /** The object, or as much of it as `keepFields` asks for. */
  fields?: Json;
}

/** Where rules find other objects. A list is never modified: a change makes a new one, so what is derived from it can be remembered. */
export interface Lookups {
  /** From memory. Throws `LookupError` when the objects are not known. */
  cached: (resource: Resource) => readonly Summary[];
  /** As of now if that can be learned before the deadline, else the same as `cached`. */
  fresh: (resource: Resource, deadline?: number) => Promise<readonly Summary[]>;
  /** One cluster-scoped object, as of now if that can be learned soon, else from memory. */
  one?: (resource: Resource, name: string, deadline?: number) => Promise<Summary | undefined>;
  /** They hold only what a user gave, so what they lack may yet exist. */
  isPartial?: boolean;
}

/** Objects cannot be looked up. Our fault, not the request's. The message holds nothing of any object. */
export class LookupError extends Error {
  override name = 'LookupError';
}

/** Annotations can hold 256 kB, and those that rules read are kept for every object. */
export const MAX_ANNOTATION_LENGTH = 4096;
/** Stands in for an annotation that is too long to keep. Rules treat it as malformed. */
export const ANNOTATION_TOO_LONG = `more than ${MAX_ANNOTATION_LENGTH} characters`;
const EMPTY_MAP = Object.freeze({});

/** It counts characters as CEL does, so that a policy skips the same ones. */
function isTooLong(text: string): boolean {
  return text.length > MAX_ANNOTATION_LENGTH && Array.from(text).length > MAX_ANNOTATION_LENGTH;
}

/** Keeps of an object only what the watch asks for. */
export function summarize(object: JsonMap, apiVersion: string, watch: Watch): Summary {
  const annotations = watch.keepAnnotations
    .filter((key) => valueAt(object, [...ANNOTATIONS, key]) !== undefined)
    .map((key) => [key, stringAt(object, [...ANNOTATIONS, key])] as const)
    .map(([key, value]) => [key, isTooLong(value) ? ANNOTATION_TOO_LONG : value] as const);
  const summary: Summary = {
    apiVersion,
    kind: watch.kind,
    namespace: namespaceOf(object),
    name: nameOf(object),
    uid: stringAt(object, ['metadata', 'uid']),
    created: stringAt(object, ['metadata', 'creationTimestamp']),
    terminating: isTerminating(object),
    labels: watch.keepLabels ? labelsOf(object) : EMPTY_MAP,
    annotations: annotations.length > 0 ? Object.fromEntries(annotations) : EMPTY_MAP,
  };
  if (watch.keepFields?.length) summary.fields = pickFields(object, watch.keepFields);
  return summary;
}

/** A kept annotation, or "". */
export function annotationOf(summary: Summary, key: string): string {
  return getOwn(summary.annotations, key) ?? '';
}
