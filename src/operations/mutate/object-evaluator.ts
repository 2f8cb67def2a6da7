import type { JsonMap } from '../../base/json.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules, type RunResult } from '../../engine/run-rules.js';
import { namespaceInAdmission } from '../../engine/scope.js';
import { staticLookups } from '../../engine/static-lookups.js';
import { kindName, nameOf, namespaceOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import { containsPlaceholder } from '../../kubernetes/placeholders.js';
import type { Lookups } from '../../rules/framework/lookups.js';
import { NAMESPACES } from '../../rules/framework/namespace.js';
import { writeOf } from '../offline-write.js';
import type { KustomizeTargets } from './kustomize-targets.js';

/** The rules, and what stands in for a cluster. */
export interface EvaluateOptions {
  ruleSet: RuleSet;
  /** For manifests that name none. Without it they are in `default`, but nothing is taken from that Namespace. */
  namespace?: string;
  installNamespace: string;
  /** A manifest that is among these is judged as an update of it. */
  stored: readonly JsonMap[];
  lookups?: Lookups;
  kustomizeTargets?: KustomizeTargets;
}

/** What the rules made of an object. */
export interface Evaluation {
  result: RunResult;
  isUpdate: boolean;
}

/** Runs the rules on objects as admission would. `namespaces` win over those in `lookups`. */
export function objectEvaluator(
  {
    ruleSet,
    namespace: givenNamespace,
    installNamespace,
    stored,
    lookups,
    kustomizeTargets,
  }: EvaluateOptions,
  namespaces: readonly JsonMap[],
): (object: JsonMap) => Promise<Evaluation> {
  const namespace = givenNamespace ?? 'default';
  const identityOf = (object: JsonMap): string =>
    `${kindName(groupVersionKindOf(object))}/${namespaceOf(object) || namespace}/${nameOf(object)}`;
  const storedObjects = new Map(stored.map((object) => [identityOf(object), object]));
  const summaries = [
    ...staticLookups(ruleSet, namespaces).cached(NAMESPACES),
    ...(lookups?.cached(NAMESPACES) ?? []),
  ];
  // Of two with one name, the first counts.
  const summariesByName = new Map(summaries.reverse().map((summary) => [summary.name, summary]));

  return async (object) => {
    const write = writeOf(object, storedObjects.get(identityOf(object)), namespace);
    const namespaceSummary = summariesByName.get(write.namespace);
    const result = await runRules(
      ruleSet,
      Object.assign(write, {
        lookups,
        findNamespace: () => Promise.resolve(namespaceSummary),
        isNamespaceAssumed: givenNamespace === undefined && namespaceInAdmission(object) === '',
        hasPlaceholders: containsPlaceholder(
          namespaceSummary ? [object, namespaceSummary.labels, namespaceSummary.annotations] : object,
        ),
        whyNameStays: (newName: string) =>
          kustomizeTargets?.whyNameStays(write.kind, nameOf(object), newName),
      }),
      { installNamespace },
    );
    return { result, isUpdate: write.stored !== undefined };
  };
}
