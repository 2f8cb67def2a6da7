import { APP_NAME } from '../webhook/names.js';
import type { JsonMap } from '../base/json.js';

export const APP_LABELS = { 'app.kubernetes.io/name': APP_NAME } as const;

/** Unprivileged, so that the Service's port and the container's can be the same. */
export const WEBHOOK_PORT = 8443;
export const STATUS_PORT = 8080;

export function manifest(apiVersion: string, kind: string, metadata: JsonMap, body: JsonMap = {}): JsonMap {
  return { apiVersion, kind, metadata: { ...metadata, labels: metadata.labels ?? APP_LABELS }, ...body };
}
