import type { JsonMap } from '../../base/json.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules, type Result } from '../../engine/run-rules.js';
import { namespaceInAdmission } from '../../engine/scope.js';
import { staticLookups } from '../../engine/static-lookups.js';
import { kindName, nameOf, namespaceOf, typeOf } from '../../kubernetes/objects.js';
import { holdsPlaceholder } from '../../kubernetes/placeholders.js';
import type { Lookups } from '../../rules/lookups.js';
import { NAMESPACES } from '../../rules/namespace.js';
import { writeOf } from '../offline-write.js';
import type { PatchedNames } from './patched-names.js';

/** The rules, and what stands in for a cluster. */
export interface JudgeOptions {
  ruleSet: RuleSet;
  /** For manifests that name none. Without it they are in `default`, but nothing is taken from that Namespace. */
  namespace?: string;
  installNamespace: string;
  /** A manifest that is among these is judged as an update of it. */
  stored: readonly JsonMap[];
  lookups?: Lookups;
  patchedNames?: PatchedNames;
}

/** What the rules made of an object. */
export interface Judgement {
  result: Result;
  isUpdate: boolean;
}

/** Runs the rules on objects as admission would. `namespaces` win over those in `lookups`. */
export function objectJudge(
  { ruleSet, namespace: given, installNamespace, stored, lookups, patchedNames }: JudgeOptions,
  namespaces: readonly JsonMap[],
): (object: JsonMap) => Promise<Judgement> {
  const namespace = given ?? 'default';
  const identity = (object: JsonMap): string =>
    `${kindName(typeOf(object))}/${namespaceOf(object) || namespace}/${nameOf(object)}`;
  const storedObjects = new Map(stored.map((object) => [identity(object), object]));
  const summaries = [
    ...staticLookups(ruleSet, namespaces).cached(NAMESPACES),
    ...(lookups?.cached(NAMESPACES) ?? []),
  ];
  // Of two with one name, the first counts.
  const known = new Map(summaries.reverse().map((summary) => [summary.name, summary]));

  return async (object) => {
    const write = writeOf(object, storedObjects.get(identity(object)), namespace);
    const home = known.get(write.namespace);
    const result = await runRules(
      ruleSet,
      Object.assign(write, {
        lookups,
        findNamespace: () => Promise.resolve(home),
        isNamespaceAssumed: given === undefined && namespaceInAdmission(object) === '',
        hasPlaceholders: holdsPlaceholder(home ? [object, home.labels, home.annotations] : object),
        whyNameStays: (newName: string) => patchedNames?.whyNameStays(write.kind, nameOf(object), newName),
      }),
      { installNamespace },
    );
    return { result, isUpdate: write.stored !== undefined };
  };
}
