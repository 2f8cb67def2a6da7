import type { KubernetesObject } from '@kubernetes/client-node';
import { APP_NAME } from '../../base/product.js';
import { ruleSchema, ruleSetSchema } from '../../engine/rules-schema.js';
import { manifest } from '../../install/app.js';
import { resourceName } from '../../kubernetes/objects.js';
import { RULE_SETS, WEBHOOK_APP } from '../../registration/names.js';

/** The keywords of a JSON Schema that the CRD keeps. */
interface Schema {
  type?: string | readonly string[];
  description?: string;
  enum?: readonly string[];
  default?: unknown;
  properties?: Record<string, Schema>;
  items?: Schema;
}

const STRING = { type: 'string' };
const INTEGER = { type: 'integer', format: 'int64' };
const READY = '.status.conditions[?(@.type=="Ready")]';

const STATUS = {
  type: 'object',
  description: 'Written by the controller.',
  properties: {
    observedGeneration: { ...INTEGER, description: 'The generation that this status is about.' },
    rules: { ...INTEGER, description: 'The number of rules.' },
    mode: { ...STRING, description: 'enforce or warn if every rule has that mode, and otherwise mixed.' },
    conditions: {
      type: 'array',
      description: 'Ready is True once the rules are in force. Otherwise its message says what to do.',
      items: {
        type: 'object',
        properties: {
          type: STRING,
          status: STRING,
          observedGeneration: INTEGER,
          reason: STRING,
          message: STRING,
          lastTransitionTime: { ...STRING, format: 'date-time' },
        },
      },
    },
  },
};

/**
 * Converts the schema of a rules file to one that serves `kubectl explain`. It has no defaults, and keeps unknown keys
 * and nulls, so that the loader sees a set as it was written, and gives the same messages as for a file.
 */
function structuralSchema({
  type,
  description,
  enum: choices,
  default: fallback,
  properties,
  items,
}: Schema): Schema {
  const onlyType = typeof type === 'string' ? type : choices && 'string';
  const sentences = [
    description,
    choices && `One of ${choices.join(', ')}.`,
    ['string', 'boolean', 'number'].includes(typeof fallback) &&
      `The default is ${JSON.stringify(fallback)}.`,
  ];
  return {
    description: sentences.filter(Boolean).join(' ') || undefined,
    type: onlyType,
    ...{ nullable: true },
    ...((onlyType ?? 'object') === 'object' && { 'x-kubernetes-preserve-unknown-fields': true }),
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([key, child]) => [key, structuralSchema(child)])),
    items: onlyType === 'array' ? structuralSchema(items ?? {}) : undefined,
  };
}

/** Returns the CRD of RuleSets. */
export function ruleSetCrd(): KubernetesObject {
  const { group, version, kind, resource } = RULE_SETS;
  const { mode, rules } = structuralSchema(ruleSetSchema(ruleSchema)).properties ?? {};
  const openAPIV3Schema = {
    type: 'object',
    description: 'A set of admission rules for kube-usher. It is the same document as a rules file.',
    'x-kubernetes-preserve-unknown-fields': true,
    properties: {
      apiVersion: STRING,
      kind: STRING,
      metadata: { type: 'object' },
      mode,
      rules,
      status: STATUS,
    },
  };
  const metadata = {
    name: resourceName(RULE_SETS),
    // Deleting a CRD deletes its objects. So it lacks the label by which the registration is deleted, and Helm keeps it.
    labels: { 'app.kubernetes.io/part-of': APP_NAME },
    annotations: { 'helm.sh/resource-policy': 'keep' },
  };
  return manifest(WEBHOOK_APP, 'apiextensions.k8s.io/v1', 'CustomResourceDefinition', metadata, {
    spec: {
      group,
      scope: 'Cluster',
      names: { kind, listKind: `${kind}List`, plural: resource, singular: kind.toLowerCase() },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [
            { name: 'Rules', type: 'integer', jsonPath: '.status.rules' },
            { name: 'Mode', type: 'string', jsonPath: '.status.mode' },
            { name: 'Ready', type: 'string', jsonPath: `${READY}.status` },
            { name: 'Reason', type: 'string', jsonPath: `${READY}.reason` },
            { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
            { name: 'Message', type: 'string', jsonPath: `${READY}.message`, priority: 1 },
          ],
          schema: { openAPIV3Schema },
        },
      ],
    },
  });
}
