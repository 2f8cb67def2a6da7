import type { JsonMap } from '../../base/json.js';
import { PRESET_NAMES } from '../../engine/presets.js';
import { RULE_SET_TYPE_META, RULE_TEST_KIND } from '../../engine/rules-schema.js';

const textSchema = { type: 'string', minLength: 1 } as const;
const fileOrObjectSchema = { type: ['string', 'object'], minLength: 1 } as const;

const expectSchema = {
  type: 'object',
  additionalProperties: false,
  description: 'What must come of the write. denied stands alone.',
  properties: {
    fields: {
      type: 'object',
      description: 'The write is allowed, and each path then has exactly this value. null is absent.',
    },
    denied: {
      type: ['string', 'boolean'],
      minLength: 1,
      description: 'Text that the message of the denial holds, or true for any denial.',
    },
    unchanged: { type: 'boolean', description: 'true: the write is allowed, and no rule changes it.' },
  },
} as const;

function ruleTestSchemaWith(expect: object): object {
  const testCase = {
    type: 'object',
    additionalProperties: false,
    required: ['name', 'object', 'expect'],
    properties: {
      name: textSchema,
      object: { ...fileOrObjectSchema, description: 'The object that is written, or a file that holds it.' },
      old: { ...fileOrObjectSchema, description: 'The stored object, which makes the write an update.' },
      user: { ...textSchema, description: 'Who writes it.' },
      groups: { type: 'array', items: textSchema, description: 'The groups of that user.' },
      expect,
    },
  };
  return {
    type: 'object',
    additionalProperties: false,
    required: ['apiVersion', 'kind', 'cases'],
    properties: {
      apiVersion: { enum: [RULE_SET_TYPE_META.apiVersion] },
      kind: { enum: [RULE_TEST_KIND] },
      metadata: { type: 'object', description: 'For tools that need a name. It means nothing here.' },
      rules: {
        type: 'array',
        items: textSchema,
        description: 'Rules files or folders, relative to this file.',
      },
      presets: { type: 'array', items: { enum: PRESET_NAMES } },
      objects: {
        type: 'array',
        items: fileOrObjectSchema,
        description: 'Classes and Namespaces for rules to look in, as files or inline.',
      },
      cases: { type: 'array', minItems: 1, items: testCase },
    },
  };
}

/**
 * The JSON Schema that the loader validates with. Conflicting expectations are checked in code, for better messages.
 */
export const ruleTestSchema = ruleTestSchemaWith(expectSchema);

/** The content of `rule-test.schema.json`, for editors. It also rejects empty and conflicting expectations. */
export const ruleTestEditorSchema = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'kube-usher rule test',
  ...ruleTestSchemaWith({
    ...expectSchema,
    minProperties: 1,
    dependencies: { denied: { maxProperties: 1 } },
    properties: {
      fields: { ...expectSchema.properties.fields, minProperties: 1 },
      denied: { ...expectSchema.properties.denied, not: { const: false } },
      unchanged: { ...expectSchema.properties.unchanged, const: true },
    },
  }),
};

/** A case that fits `ruleTestSchema`. */
export interface RawTestCase {
  name: string;
  object: string | JsonMap;
  old?: string | JsonMap;
  user?: string;
  groups?: string[];
  expect: { fields?: JsonMap; denied?: string | boolean; unchanged?: boolean };
}

/** A document that fits `ruleTestSchema`. */
export interface RawRuleTest {
  rules?: string[];
  presets?: string[];
  objects?: (string | JsonMap)[];
  cases: RawTestCase[];
}
