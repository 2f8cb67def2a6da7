import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { review, staticLookups } from '../../../src/index.js';
import { RuleSet } from '../../../src/engine/rule-set.js';
import { planAdmission, registrationObjects } from '../../../src/registration/registration.js';
import { freePort, scratch, scratchFile, startServer } from '../processes.js';
import { mayStayStale } from './allowances.js';
import { seededRandom } from './seeded-random.js';
import { parseExact, stringifyExact } from './exact-json.js';
import { outcomeOf } from './outcome.js';
import { loaded, randomRules, rulesFile } from './random-rules.js';
import { randomlyChanged, randomObject, requestFor } from './random-writes.js';
import { SUBJECTS } from './subjects.js';
import { NAMESPACES } from './cluster-objects.js';

// One round: new rules for every kind, and the same writes through the engine offline and through each mode.
// Writes are dry runs, so each mode meets the same stored objects.

const [STORED, UPDATES_EACH, CREATES] = [4, 3, 5];
/** The number of writes in a round, not counting the extra creates that resubmit the engine's output. */
export const WRITES_PER_ROUND = SUBJECTS.length * (STORED * UPDATES_EACH + CREATES);

const BOTH_PHASES = ['mutate', 'validate'];
const ODD_NAMES = ['Café Zürich (EU)', 'UPPER_case', 'dotted.name', 'long-'.repeat(14) + 'name'];

function plan(seed, round, subject) {
  const random = seededRandom(seed, round, subject.match.kind);
  const names = (age, length) => Array.from({ length }, (_, nth) => `r${round}-${age}-${nth}`);
  const [oldNames, newNames] = [names('old', STORED), names('new', CREATES)];
  const namespaces = NAMESPACES.map(({ metadata }) => metadata.name);
  const scopes = subject.match.kind === 'Namespace' ? [...oldNames, ...newNames] : namespaces;
  const { rules, fields } = randomRules(random, subject, scopes);
  const objectNamed = (name) =>
    randomObject(random, subject, fields, name, subject.namespaced ? random.pick(namespaces) : undefined);
  return { random, subject, rules, fields, oldNames, newNames, objectNamed };
}

/** Stores a random object, with or without the rules applied. It may be left terminating. */
async function storeOne({ plane, recorder }, engine, { random, subject, objectNamed }, name) {
  for (let tries = 0; tries < 20; tries++) {
    const sent = objectNamed(name);
    const isTerminating = random.chance(0.1);
    if (isTerminating) sent.metadata.finalizers = ['example.com/hold'];
    const request = requestFor(subject, random.pick(['create', 'apply']), sent);
    const phases = random.chance(0.4 + tries / 10) ? [] : BOTH_PHASES;
    const { outcome } = await recorder.observe(subject, { ...engine, phases }, () =>
      outcomeOf(plane, request, { dryRun: false }),
    );
    if (!outcome.object) continue;
    sent.metadata.name = outcome.object.metadata.name;
    const path = subject.path(sent.metadata.name, sent.metadata.namespace);
    if (isTerminating) await plane.must('DELETE', path);
    return { sent, stored: parseExact((await plane.send('GET', path)).text) };
  }
  throw new Error(`the API server stores no random ${subject.match.kind}`);
}

/**
 * Whether the rules would change the result of an update if it were a new object, as they would an older one. That
 * includes the rules of other `namespaceSelector`s, which a call condition cannot tell from those that apply.
 */
async function isPatchedIfNew({ ruleSet, unselected, lookups }, { request, result }) {
  const created = { ...request, operation: 'CREATE', object: result, oldObject: null };
  const body = stringifyExact({
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    request: created,
  });
  const reviews = [ruleSet, unselected].map((rules) => review(rules, body, { phases: ['mutate'], lookups }));
  return (await Promise.all(reviews)).some(
    ({ response }) =>
      response.patch !== undefined || !response.allowed || /cannot be written/.test(response.warnings),
  );
}

/** Generates the writes for one kind, each with the offline engine's result. */
async function witnessedWrites(stage, engine, planned) {
  const { random, subject, rules, fields, oldNames, newNames, objectNamed } = planned;
  const writes = [];
  async function add(request) {
    const observe = (phases) =>
      stage.recorder.observe(subject, { ...engine, phases }, () => outcomeOf(stage.plane, request));
    const seen = await observe(BOTH_PHASES);
    const unevaluated =
      seen.request && mayStayStale(engine.ruleSet, seen) ? (await observe(['validate'])).outcome : undefined;
    const leavesGaps = seen.request?.oldObject && (await isPatchedIfNew(engine, seen));
    writes.push({ request, rules, seen, unevaluated, leavesGaps, down: {}, up: {} });
    return seen;
  }

  for (const name of newNames) {
    const isOdd = rules.some((rule) => rule.normalizeName) && random.chance(0.5);
    const object = objectNamed(isOdd ? `${random.pick(ODD_NAMES)}-${name}` : name);
    const { isPatched, result } = await add(requestFor(subject, random.pick(['create', 'apply']), object));
    if (!isPatched) continue;
    const conforming = { ...result, metadata: { ...result.metadata, managedFields: undefined } };
    await add(requestFor(subject, random.pick(['create', 'apply']), conforming));
  }
  for (const name of oldNames) {
    const { sent, stored } = await storeOne(stage, engine, planned, name);
    for (let nth = 0; nth < UPDATES_EACH; nth++) {
      const verb = random.pick(['replace', 'replace', 'merge', 'apply']);
      const object = randomlyChanged(random, subject, fields, verb === 'apply' ? sent : stored);
      await add(requestFor(subject, verb, object, { stored, user: random.maybe(0.3, 'guest') }));
    }
  }
  return writes;
}

const settled = (plane) => Promise.all([plane.admissionSettled(), plane.policiesSettled()]);

/** The API server takes seconds to compile the conditions, so a configuration that stays is not applied again. */
async function install(plane, objects, previous) {
  await plane.removePolicies();
  for (const object of objects) {
    if (object.webhooks && previous.some((other) => isDeepStrictEqual(other, object))) continue;
    const resource = `${object.kind.toLowerCase()}s`.replace(/ys$/, 'ies');
    const path = `/apis/${object.apiVersion}/${resource}/${object.metadata.name}?fieldManager=test&force=true`;
    await plane.must('PATCH', path, object, 'apply');
  }
  await settled(plane);
}

/** Runs an action on four items at a time, so that no request waits long enough to time out. */
async function forEach(items, action) {
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) await action(item);
  };
  await Promise.all([lane(), lane(), lane(), lane()]);
}

/** Repeats one create and one update of each kind without dry run, and reads the objects back. */
async function storeSome(plane, writes, mode) {
  const samples = SUBJECTS.flatMap((subject) =>
    ['CREATE', 'UPDATE'].flatMap(
      (operation) =>
        writes.find(
          ({ request, seen, up }) =>
            request.subject === subject && seen.request?.operation === operation && up[mode].object,
        ) ?? [],
    ),
  );
  await forEach(samples, async (write) => {
    const outcome = await outcomeOf(plane, write.request, { dryRun: false });
    const { name, namespace } = outcome.object?.metadata ?? {};
    const read = name && (await plane.send('GET', write.request.subject.path(name, namespace)));
    write.readBack = read ? { ...outcome, object: parseExact(read.text) } : outcome;
  });
}

/** Runs one round. Returns each write with its rules, and its outcome in each mode with the server `down` and `up`. */
export async function runRound(stage, seed, round, modes) {
  const { plane, recorder, clusterObjects } = stage;
  const plans = SUBJECTS.map((subject) => plan(seed, round, subject));
  const rules = plans.flatMap((planned) => planned.rules);
  const ruleSet = loaded(rules);
  const unselected = new RuleSet(ruleSet.rules.map((rule) => ({ ...rule, namespaceSelector: undefined })));
  const engine = { ruleSet, unselected, lookups: staticLookups(ruleSet, clusterObjects) };

  await recorder.register();
  await plane.admissionSettled();
  const bySubject = new Map();
  await forEach(plans, async (planned) =>
    bySubject.set(planned, await witnessedWrites(stage, engine, planned)),
  );
  const writes = plans.flatMap((planned) => bySubject.get(planned));
  await recorder.unregister();

  const flags = [`--rules=${scratchFile(rulesFile(rules))}`, '--cluster', `--port=${await freePort()}`];
  const options = { certDir: scratch(), env: plane.env };
  let server = await startServer(flags, options);
  const external = { url: server.url, caBundle: readFileSync(server.caFile, 'utf8') };
  let installed = [];
  try {
    for (const [mode, inProcess] of Object.entries(modes)) {
      await server.stop();
      const objects = registrationObjects(ruleSet, { namespace: 'kube-usher', external, inProcess });
      await install(plane, objects, installed);
      installed = objects;
      await forEach(writes, async (write) => (write.down[mode] = await outcomeOf(plane, write.request)));
      server = await startServer(flags, options);
      // Every entry has `failurePolicy: Fail`, so a write that got an answer made no call.
      await forEach(writes, async ({ request, down, up }) => {
        up[mode] = down[mode].verdict === 'called' ? await outcomeOf(plane, request) : down[mode];
      });
    }
    await storeSome(plane, writes, Object.keys(modes).at(-1));
  } finally {
    await server.stop();
    await plane.removePolicies();
    await Promise.all([plane.unregister(), plane.policiesSettled()]);
  }
  const { placements, calls } = planAdmission(ruleSet, { namespace: 'kube-usher', inProcess: modes.all });
  const unfitKinds = calls.filter(({ condition }) => condition.warning).map(({ entry }) => entry.kind);
  return writes.map((write) => ({ ...write, round, ruleSet, placements, unfitKinds }));
}
