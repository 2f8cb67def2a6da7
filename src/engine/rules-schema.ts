import { RULE_TYPES } from '../rules/registry.js';
import type { SettingsOf } from '../rules/framework/rule-type.js';
import {
  dnsLabelSchema,
  pathSchema,
  resourceSchema,
  selectorProperties,
} from '../rules/framework/schema-parts.js';

/** The `apiVersion` and `kind` of a rules file. */
export const RULE_SET_TYPE_META = { apiVersion: 'kube-usher.dev/v1alpha1', kind: 'RuleSet' } as const;

/** The kind of the documents that `kube-usher test` runs. They may share a file or folder with the rules. */
export const RULE_TEST_KIND = 'RuleTest';

const namespacesSchema = {
  type: 'array',
  items: { ...dnsLabelSchema, title: 'a namespace name, with no wildcard' },
} as const;

const selectorSchema = {
  type: 'object',
  additionalProperties: false,
  properties: selectorProperties,
} as const;

const globsSchema = { type: 'array', minItems: 1, items: { type: 'string', minLength: 1 } } as const;

const exclusionSchema = {
  type: 'object',
  additionalProperties: false,
  properties: {
    namespaces: { ...globsSchema, description: 'Globs, with * and ?, for the namespace.' },
    names: {
      ...globsSchema,
      description: "Globs for the object's name, or its generateName while it has none.",
    },
    users: {
      ...globsSchema,
      description: "Globs for the user. A workload's Pods are created by a controller.",
    },
    groups: { ...globsSchema, description: 'Globs for any group of the user.' },
    objectSelector: { ...selectorSchema, description: 'The labels of the object.' },
  },
} as const;

const modeSchema = { enum: ['enforce', 'warn'] } as const;

/** The keys that every rule has, whatever its type. */
const commonSchema = {
  type: 'object',
  additionalProperties: false,
  required: ['name', 'match'],
  properties: {
    name: dnsLabelSchema,
    description: {
      type: 'string',
      minLength: 1,
      maxLength: 1000,
      description: 'Shown by check, in audit, and after a denial.',
    },
    match: {
      type: 'array',
      minItems: 1,
      items: {
        ...resourceSchema,
        type: ['string', 'object'],
        description: 'A built-in resource as kubectl names it, workloads, or {group, kind, resource}.',
        properties: {
          ...resourceSchema.properties,
          version: {
            ...dnsLabelSchema,
            title: 'a version such as v1, with no wildcard',
            description: 'The version whose layout the paths follow. The API server converts the others.',
          },
          podTemplate: {
            ...pathSchema,
            description: 'Where a custom kind has its pod template, for $pod and $container.',
          },
        },
      },
    },
    namespaces: {
      ...namespacesSchema,
      minItems: 1,
      description: 'The only namespaces where the rule applies.',
    },
    excludeNamespaces: {
      ...namespacesSchema,
      default: [],
      description: 'Namespaces where the rule does not apply.',
    },
    namespaceSelector: {
      ...selectorSchema,
      description: 'The rule applies only in namespaces with these labels.',
    },
    objectSelector: { ...selectorSchema, description: 'The rule applies only to objects with these labels.' },
    exclude: {
      type: 'array',
      items: exclusionSchema,
      description: 'A write that fits all the keys of one entry is left alone.',
    },
    mode: {
      ...modeSchema,
      default: 'enforce',
      description: 'warn changes and denies nothing, and says what enforce would do.',
    },
    failurePolicy: {
      enum: ['Fail', 'Ignore'],
      description: 'What the API server does when it gets no answer. Fail, or Ignore in warn mode.',
    },
  },
} as const;

/** The keys that every rule has, with their defaults filled in. */
export type CommonSettings = SettingsOf<typeof commonSchema>;

/** The JSON Schema of one rule of any type. */
export const ruleSchema = {
  ...commonSchema,
  properties: {
    ...commonSchema.properties,
    ...Object.fromEntries(RULE_TYPES.map(({ key, schema }) => [key, schema])),
  },
};

/** Returns the JSON Schema of a rules file, given the schema of one rule. */
export function ruleSetSchema(rule: object): object {
  return {
    type: 'object',
    additionalProperties: false,
    required: ['apiVersion', 'kind', 'rules'],
    properties: {
      apiVersion: { enum: [RULE_SET_TYPE_META.apiVersion] },
      kind: { enum: [RULE_SET_TYPE_META.kind] },
      metadata: {
        type: 'object',
        description: 'A cluster needs metadata.name. Sets there apply in the order of their names.',
      },
      mode: { ...modeSchema, description: 'The mode of each rule that has none of its own.' },
      rules: { type: 'array', description: 'Each rule has a name, a match and one type.', items: rule },
      status: { type: 'object', description: 'Written by the controller. In a file it means nothing.' },
    },
  };
}

/**
 * The content of `rules.schema.json`, for editors. The loader does not use its `oneOf`: it checks that a rule has
 * exactly one type itself, to give a better message.
 */
export const editorSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'kube-usher rules',
  ...ruleSetSchema({ ...ruleSchema, oneOf: RULE_TYPES.map(({ key }) => ({ required: [key] })) }),
};
