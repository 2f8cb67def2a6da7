import { ReportedError } from '../base/errors.js';
import type { JsonMap } from '../base/json.js';
import { mapConcurrently } from '../base/map-concurrently.js';
import { hasStatusCode, ignoreNotFound } from '../cluster/api-error.js';
import { listAll } from '../cluster/pages.js';
import { nameOf } from '../kubernetes/objects.js';
import type { ConfigMap } from '../kubernetes/wire.js';
import {
  RULE_SETS_PATH,
  RULES_CONFIG_MAP,
  rulesConfigMapPath,
  WEBHOOK_APP,
  WEBHOOK_CONFIGURATIONS,
} from '../registration/names.js';
import { isReady } from '../registration/ready-condition.js';
import { PHASES } from '../rules/framework/phase.js';
import { readConfigurations, type Configurations } from '../webhook/ca-bundle.js';
import { Acceptance } from './acceptance.js';
import type { ControllerContext } from './context.js';
import { configMapText, type RuleSetDocument } from './documents.js';
import { Planner } from './planner.js';
import { Prerequisites } from './prerequisites.js';
import { isCalled } from './probe.js';
import { caBundleOf, hasRules, register, whyRegistrationInvalid, withoutRules } from './register.js';
import { revisionIdOf, type Revision, type Revisions } from './revisions.js';
import { writeStatus, type Problem } from './status.js';
import { takeOverPatch } from './take-over.js';

const STATUS_CONCURRENCY = 8;

/** Thrown when the rules ConfigMap changed during a reconcile, which must then start again. */
export class RulesChanged extends ReportedError {
  override name = 'RulesChanged';
}

/**
 * Puts the stored RuleSets in force: it writes the rules ConfigMap, then the registration, then each set's status. A
 * reconcile reads the cluster afresh, so the next one finishes the work of a leader that died between two steps.
 */
export class Reconciler {
  readonly #planner: Planner;
  readonly #acceptance: Acceptance;

  constructor(
    private readonly context: ControllerContext,
    private readonly revisions: Revisions,
  ) {
    this.#planner = new Planner(context.namespace);
    this.#acceptance = new Acceptance(context.namespace, this.#planner);
  }

  /** Reconciles once, and returns whether every set is `Ready`. A failed read throws, and so changes nothing. */
  async reconcile(): Promise<boolean> {
    const { client, namespace } = this.context;
    // Each object is read before those that it is made from, and each write is conditional on the resourceVersion. So a
    // replica that wrongly thinks that it leads cannot put older rules back.
    const configurations = await readConfigurations(client);
    const configMap = await ignoreNotFound(client.get<ConfigMap>(rulesConfigMapPath(namespace)));
    const stored = configMap?.data?.[RULES_CONFIG_MAP.key];
    const isLoaded = typeof stored !== 'string' || revisionIdOf(stored) === this.revisions.current?.id;
    if (!isLoaded && !(await this.revisions.refresh()))
      throw new ReportedError('the rules in force are not known');
    const objects = await listAll(client, RULE_SETS_PATH);

    const inForce = this.revisions.current?.documents ?? [];
    const { accepted, problems } = await this.#acceptance.decide(
      objects,
      inForce,
      new Prerequisites(client),
      (registration) => whyRegistrationInvalid(this.context, configurations, registration),
    );
    const unconfirmed = objects.filter((object) => !problems.has(nameOf(object)) && !isReady(object));
    const unregistered = whyNotInstalled(configMap, configurations);
    const revision = configMap && (await this.#publish(configMap, accepted));
    const inactive =
      revision && (await this.#activate(revision, configurations, unregistered ? [] : objects, unconfirmed));

    // A failure to put a new revision in force leaves the sets that were Ready as they are.
    const problemOf = (object: JsonMap): Problem | undefined =>
      unregistered ??
      problems.get(nameOf(object)) ??
      (isReady(object) && hasRules(configurations) ? undefined : inactive);
    await mapConcurrently(STATUS_CONCURRENCY, objects, (object) =>
      ignoreNotFound(writeStatus(this.context, object, problemOf(object))),
    );
    return !inactive && !objects.some(problemOf);
  }

  /** Writes the accepted sets to the ConfigMap, and returns their revision once this replica has loaded it. */
  async #publish(configMap: ConfigMap, accepted: readonly RuleSetDocument[]): Promise<Revision> {
    const { client, namespace, signal } = this.context;
    const [text, { key }] = [configMapText(accepted), RULES_CONFIG_MAP];
    signal.throwIfAborted();
    if (configMap.data?.[key] !== text) {
      await client.patch(rulesConfigMapPath(namespace), configMap, [
        ...takeOverPatch(configMap, 'data'),
        { op: 'add', path: '/data', value: { ...configMap.data, [key]: text } },
      ]);
      await this.revisions.refresh();
    }
    const { current } = this.revisions;
    if (current?.id !== revisionIdOf(text)) throw new RulesChanged('the rules ConfigMap changed meanwhile');
    return current;
  }

  /**
   * Registers a revision, and returns why it is not in force, if it is not. `objects` are RuleSets with which to probe,
   * and `unconfirmed` those that will be `Ready` if the probe succeeds.
   */
  async #activate(
    { id, ruleSet }: Revision,
    configurations: Configurations,
    [object]: readonly JsonMap[],
    unconfirmed: readonly JsonMap[],
  ): Promise<Problem | undefined> {
    const { context } = this;
    const registration = await this.#planner.registrationFor(id, ruleSet);
    const isUnreachable = async (): Promise<boolean> =>
      object !== undefined && !(await isCalled(context, id, object));
    try {
      // The first rules wait until the API server has reached a pod, or they would fail every write that they match.
      // They also need a `caBundle` to copy, which may have arrived only after `configurations` were read.
      if (!hasRules(configurations) && ruleSet.rules.length > 0) {
        await register(context, configurations, withoutRules(registration));
        const isComplete = configurations.size === PHASES.length && caBundleOf(configurations) !== undefined;
        if (!isComplete || (await isUnreachable())) return unreachable(context.namespace);
      }
      await register(context, configurations, registration);
    } catch (error) {
      if (!hasStatusCode(error, 400, 403, 413, 422)) throw error;
      return {
        reason: 'NotRegistered',
        message: `the API server refused the registration: ${error.message}`,
      };
    }
    return unconfirmed.length > 0 && (await isUnreachable()) ? unreachable(context.namespace) : undefined;
  }
}

/**
 * Returns a problem if an object that the controller writes is missing. It never creates one, so that deleting them
 * stops it.
 */
function whyNotInstalled(
  configMap: ConfigMap | undefined,
  configurations: Configurations,
): Problem | undefined {
  const missing = [
    ...PHASES.filter((phase) => !configurations.has(phase)).map((phase) => WEBHOOK_CONFIGURATIONS[phase]),
    ...(configMap ? [] : [{ kind: 'ConfigMap', name: RULES_CONFIG_MAP.name }]),
  ].map(({ kind, name }) => `${kind} ${name}`);
  if (missing.length === 0) return undefined;
  return {
    reason: 'NotRegistered',
    message: `the rules are not in force, since the cluster has no ${missing.join(' and no ')}; apply the install again`,
  };
}

function unreachable(namespace: string): Problem {
  return {
    reason: 'Unreachable',
    message: `the API server has not reached the Service ${namespace}/${WEBHOOK_APP.name}; wait for its pods to be ready, and open their webhook port in any firewall or NetworkPolicy`,
  };
}
