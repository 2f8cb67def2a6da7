import type { Json } from '../../base/json.js';
import type { Edit } from '../../base/patch.js';
import { webhookStep } from '../framework/cel-step.js';
import type { WatchSpec } from '../framework/lookups.js';
import { NAMESPACES } from '../framework/namespace.js';
import type { Behaviour } from '../framework/behaviour.js';
import type { RuleType } from '../framework/rule-type.js';
import { picksClasses, type ClaimConfig } from './claim-config.js';
import { comparedPath } from '../framework/when.js';
import { classWatch, crdWatch } from './watches.js';
import { serializeSelector, keepStoredClass, assignClass } from './assign-class.js';
import { readClaimConfig } from './read-claim-config.js';
import { evaluateRestrict } from './restrict.js';
import { selectClassSchema, type SelectClassSettings } from './settings.js';
import { mayAskForClass, mayAssign } from './steps.js';

const SAMPLE_REFS: Record<ClaimConfig['refFormat'], Json> = {
  object: { apiVersion: 'example.com/v1', kind: 'Class', name: 'name' },
  name: 'name',
};

/** The rule type that gives a claim a class. */
export const selectClass: RuleType<SelectClassSettings> = {
  key: 'selectClass',
  phase: 'mutate',
  schema: selectClassSchema,
  compile(settings, reader) {
    const config = readClaimConfig(settings, reader);
    const writes = config.selector ? [config.selector, config.ref] : [config.ref];
    const legacyRefs = config.legacyRefs.map(({ path }) => path);
    const classPaths = [...writes, ...legacyRefs];
    const validation: Behaviour['validation'] = {
      reads: classPaths,
      // `check` already compares these paths with the schema, as the mutating rule's writes.
      schemaHints: { optionalReads: classPaths },
      trigger: { create: true, update: 'anyChange' },
      steps: () => [webhookStep([], 'a class to allow', (cel) => mayAskForClass(config, cel))],
      evaluate: (object, write) => evaluateRestrict(config, object, write),
    };
    const reads = [...config.skipIfSetPaths, ...legacyRefs];
    return {
      reads,
      writes,
      schemaHints: {
        optionalReads: reader.isGiven('skipIfSet') ? [] : config.skipIfSetPaths,
        samples: samplesOf(config),
      },
      // An UPDATE only has omitted values restored, except that with `restrict` a new selector is treated as a CREATE.
      trigger: { create: true, update: config.restrict && config.selector ? 'anyChange' : 'setValueChange' },
      steps: () => [webhookStep(writes, 'a class to pick', (cel) => mayAssign(config, cel))],
      watches: watchesOf(config),
      evaluate: (object, write) =>
        write.stored
          ? keepStoredClass(config, object, write.stored, write)
          : assignClass(config, object, write),
      ...(config.restrict && { validation }),
    };
  },
};

function samplesOf(config: ClaimConfig): Edit[] {
  const selector = serializeSelector(config, config.defaultSelector ?? { matchLabels: { key: 'value' } });
  return [
    ...(config.selector ? [{ path: config.selector, value: selector }] : []),
    ...(picksClasses(config) ? [{ path: config.ref, value: SAMPLE_REFS[config.refFormat] }] : []),
  ];
}

function watchesOf(config: ClaimConfig): WatchSpec[] {
  return [
    // Keep the Namespaces' labels, since any class may be limited to namespaces that match a selector.
    { ...NAMESPACES, keepLabels: picksClasses(config), keepAnnotations: [config.namespaceAnnotation] },
    ...config.classes.map((kind) => classWatch(kind, kind.where.map(comparedPath))),
    ...(config.classKinds ? [crdWatch(config.classKinds)] : []),
  ];
}
