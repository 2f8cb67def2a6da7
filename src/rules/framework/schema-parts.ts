import { NAME_FORMATS } from '../../kubernetes/names.js';

// A `title` completes the sentence "must be ..." in the error for a pattern.

/** A field path as text, which `SettingsReader.path` then parses. */
export const pathSchema = {
  type: 'string',
  description:
    'A dotted path, with ["a.b"] for a key that holds a dot, and [0], [*] or [name=web] for elements of a list.',
} as const;

/** A DNS-1123 label, such as the name of a rule or a namespace. */
export const dnsLabelSchema = {
  type: 'string',
  title: 'lower-case letters, digits and dashes',
  maxLength: NAME_FORMATS.label.maxLength,
  pattern: NAME_FORMATS.label.pattern.source,
} as const;

/** The keys that name a kind. */
export const groupKindProperties = {
  group: {
    type: 'string',
    title: 'an API group such as example.com, with no version or wildcard, or "" for the core group',
    maxLength: NAME_FORMATS.subdomain.maxLength,
    pattern: `^$|${NAME_FORMATS.subdomain.pattern.source}`,
  },
  kind: {
    type: 'string',
    title: 'a kind such as Widget, with no wildcard',
    pattern: '^[A-Za-z][A-Za-z0-9]{0,62}$',
  },
} as const;

/** A group, a kind and its plural resource name. */
export const resourceSchema = {
  type: 'object',
  additionalProperties: false,
  required: ['group', 'kind', 'resource'],
  properties: {
    ...groupKindProperties,
    resource: {
      ...dnsLabelSchema,
      title: 'a lower-case plural such as widgets, with no subresource or wildcard',
    },
  },
} as const;

/** The keys of a label selector. */
export const selectorProperties = {
  matchLabels: { type: 'object', additionalProperties: { type: 'string' } },
  matchExpressions: {
    type: 'array',
    items: {
      type: 'object',
      additionalProperties: false,
      required: ['key', 'operator'],
      properties: {
        key: { type: 'string' },
        operator: { enum: ['In', 'NotIn', 'Exists', 'DoesNotExist'] },
        values: { type: 'array', items: { type: 'string' } },
      },
    },
  },
} as const;
