import { RULE_TYPES } from '../rules/registry.js';
import type { SettingsOf } from '../rules/framework/rule-type.js';
import { dnsLabelSchema, resourceSchema, selectorProperties } from '../rules/framework/schema-parts.js';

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

/** The keys that every rule has, whatever its type. */
const commonSchema = {
  type: 'object',
  additionalProperties: false,
  required: ['name', 'match'],
  properties: {
    name: dnsLabelSchema,
    match: {
      type: 'array',
      minItems: 1,
      items: {
        ...resourceSchema,
        properties: {
          ...resourceSchema.properties,
          version: {
            ...dnsLabelSchema,
            title: 'a version such as v1, with no wildcard',
            description: 'The version whose layout the paths follow. The API server converts the others.',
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
    mode: {
      enum: ['enforce', 'warn'],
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
        description: 'For tools that need a name, such as kustomize. It means nothing here.',
      },
      rules: { type: 'array', items: rule },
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
