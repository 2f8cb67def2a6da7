import type { JsonMap } from '../../base/json.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { runRules, type RunResult } from '../../engine/run-rules.js';
import { staticLookups } from '../../engine/static-lookups.js';
import { kindName, nameOf, namespaceOf, groupVersionKindOf } from '../../kubernetes/objects.js';
import { containsPlaceholder } from '../../kubernetes/placeholders.js';
import type { Lookups } from '../../rules/framework/lookups.js';
import { NAMESPACES } from '../../rules/framework/namespace.js';
import { writeOf } from '../offline-write.js';
import type { KustomizeTargets } from './kustomize-targets.js';

/** The rules, and the data that replaces a cluster in an offline evaluation. */
export interface EvaluateOptions {
  ruleSet: RuleSet;
  /**
   * The namespace of manifests that name none. If absent, they are in `default`, but no value is read from that
   * Namespace.
   */
  namespace?: string;
  installNamespace: string;
  /**
   * The objects of `--old`. A manifest with the same kind, namespace and name as one is evaluated as an update of it.
   */
  stored: readonly JsonMap[];
  lookups?: Lookups;
  kustomizeTargets?: KustomizeTargets;
}

/** The result of running the rules on an object, and whether it was treated as an update. */
export interface Evaluation {
  result: RunResult;
  isUpdate: boolean;
}

/** Returns a function that runs the rules on an object as admission would. `namespaces` override those in `lookups`. */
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
  const cachedNamespaces = [
    ...staticLookups(ruleSet, namespaces).cached(NAMESPACES),
    ...(lookups?.cached(NAMESPACES) ?? []),
  ];
  // Reversed, so that the first of two Namespaces with the same name wins.
  const namespacesByName = new Map(cachedNamespaces.reverse().map((cached) => [cached.name, cached]));

  return async (object) => {
    const write = writeOf(object, storedObjects.get(identityOf(object)), namespace);
    const cachedNamespace = namespacesByName.get(write.namespace);
    const result = await runRules(
      ruleSet,
      Object.assign(write, {
        lookups,
        findNamespace: () => Promise.resolve(cachedNamespace),
        isNamespaceAssumed: givenNamespace === undefined && write.isNamespaceAssumed,
        hasPlaceholders: containsPlaceholder(
          cachedNamespace ? [object, cachedNamespace.labels, cachedNamespace.annotations] : object,
        ),
        whyNameStays: (newName: string) =>
          kustomizeTargets?.whyNameStays(write.kind, nameOf(object), newName),
      }),
      { installNamespace },
    );
    return { result, isUpdate: write.stored !== undefined };
  };
}
