import type { Json } from '../../base/json.js';
import type { Edit } from '../../base/patch.js';
import { webhookStep } from '../cel-step.js';
import type { Watch } from '../lookups.js';
import { NAMESPACES } from '../namespace.js';
import type { Behaviour, RuleType } from '../rule.js';
import { picksClasses, type Claim } from './claim.js';
import { classWatch, definitionWatch } from './class-kinds.js';
import { asKept, carryOver, place } from './place.js';
import { readClaim } from './read-claim.js';
import { judgeRestricted } from './restrict.js';
import { selectClassSchema, type SelectClassSettings } from './settings.js';
import { mayAsk, mayPlace } from './steps.js';

const SAMPLE_REFS: Record<Claim['refFormat'], Json> = {
  object: { apiVersion: 'example.com/v1', kind: 'Class', name: 'name' },
  name: 'name',
};

/** The rule type that gives a claim a class. */
export const selectClass: RuleType<SelectClassSettings> = {
  key: 'selectClass',
  phase: 'mutate',
  schema: selectClassSchema,
  compile(settings, reader) {
    const claim = readClaim(settings, reader);
    const writes = claim.selector ? [claim.selector, claim.ref] : [claim.ref];
    const oldRefs = claim.oldRefs.map(({ path }) => path);
    const asked = [...writes, ...oldRefs];
    const validation: Behaviour['validation'] = {
      reads: asked,
      // `check` holds them against the schema once, as what the rule writes.
      assumed: asked,
      trigger: { create: true, update: 'anyChange' },
      steps: (kind) => [
        webhookStep({ reads: asked, writes: [] }, 'a class to allow', (scene) => mayAsk(claim, kind, scene)),
      ],
      judge: (object, write) => judgeRestricted(claim, object, write),
    };
    const reads = [...claim.placed, ...oldRefs];
    return {
      reads,
      assumed: reader.isGiven('skipIfSet') ? [] : claim.placed,
      writes,
      samples: samplesOf(claim),
      // An UPDATE only gets back what it drops, unless a new selector makes it count as a CREATE.
      trigger: { create: true, update: claim.restrict && claim.selector ? 'anyChange' : 'setValueChange' },
      steps: (kind) => [
        webhookStep({ reads, writes }, 'a class to pick', (scene) => mayPlace(claim, kind, scene)),
      ],
      watches: watchesOf(claim),
      judge: (object, write) =>
        write.stored ? carryOver(claim, object, write.stored, write) : place(claim, object, write),
      ...(claim.restrict && { validation }),
    };
  },
};

function samplesOf(claim: Claim): Edit[] {
  const selector = asKept(claim, claim.defaultSelector ?? { matchLabels: { key: 'value' } });
  return [
    ...(claim.selector ? [{ path: claim.selector, value: selector }] : []),
    ...(picksClasses(claim) ? [{ path: claim.ref, value: SAMPLE_REFS[claim.refFormat] }] : []),
  ];
}

function watchesOf(claim: Claim): Watch[] {
  return [
    // Any class may be limited to namespaces with some labels.
    { ...NAMESPACES, keepLabels: picksClasses(claim), keepAnnotations: [claim.namespaceAnnotation] },
    ...claim.classes.map((kind) =>
      classWatch(
        kind,
        kind.where.map(({ field }) => field),
      ),
    ),
    ...(claim.classKinds ? [definitionWatch(claim.classKinds)] : []),
  ];
}
