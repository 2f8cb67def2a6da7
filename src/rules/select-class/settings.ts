import type { SettingsOf } from '../framework/rule-type.js';
import { pathSchema, resourceSchema, selectorProperties } from '../framework/schema-parts.js';
import { whenSchema } from '../framework/when.js';

/** The JSON Schema of the `selectClass` settings. */
export const selectClassSchema = {
  type: 'object',
  description:
    'Gives a new claim a default class selector, and a reference to the best class that it selects.',
  additionalProperties: false,
  properties: {
    selectorField: {
      type: ['string', 'boolean', 'null'],
      default: 'spec.classSelector',
      description: 'The path of the selector. An annotation holds it as a=b,c=d. false if the kind has none.',
    },
    refField: { ...pathSchema, default: 'spec.classRef' },
    refFormat: {
      enum: ['object', 'name'],
      default: 'object',
      description: "object writes {apiVersion, kind, name, uid}, and name only the class's name.",
    },
    skipIfSet: {
      type: 'array',
      items: pathSchema,
      default: ['spec.resourceRef'],
      description: 'Fields that mean the claim is already placed.',
    },
    namespaceAnnotation: {
      type: 'string',
      default: 'kube-usher.dev/default-class-selector',
      description: "Holds a namespace's default selector, as a=b,c=d.",
    },
    defaultSelector: {
      type: 'object',
      description: 'A label selector, for claims that get no other default.',
      properties: selectorProperties,
    },
    classes: {
      type: 'array',
      items: {
        ...resourceSchema,
        properties: {
          ...resourceSchema.properties,
          where: { ...whenSchema, description: 'Requirements that a class must all meet.' },
        },
      },
      default: [],
      description: 'The kinds of class to pick from. With none, only the selector is defaulted.',
    },
    classKinds: {
      type: 'object',
      description: 'A label selector over CRDs. Each one that it matches is a kind of class.',
      additionalProperties: false,
      properties: selectorProperties,
    },
    onNoMatch: {
      enum: ['warn', 'deny'],
      default: 'warn',
      description: 'What happens to a claim whose selector matches no class.',
    },
    restrict: {
      type: 'boolean',
      default: false,
      description: 'Denies a claim that asks for a class that is unknown, or not allowed in its namespace.',
    },
  },
} as const;

export type SelectClassSettings = SettingsOf<typeof selectClassSchema>;
