import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { MUTATING_POLICY_FLAGS } from '../../support/control-plane.js';
import {
  isTooLargeForPolicy,
  isUndoneByPolicy,
  mayActOnDefault,
  reasonToCall,
  rulesInScope,
} from '../../support/differential/allowances.js';
import { stringifyExact } from '../../support/differential/exact-json.js';
import { differences } from '../../support/differential/outcome.js';
import { runRound, WRITES_PER_ROUND } from '../../support/differential/round.js';
import { SUBJECTS } from '../../support/differential/subjects.js';
import { createClusterObjects } from '../../support/differential/cluster-objects.js';
import { startRecordingWebhook } from '../../support/differential/recording-webhook.js';
import { widgetClasses } from '../../support/kinds.js';

// Random rules and writes, through the engine offline and through a real API server in each mode.
// docs/testing.md has the method and the variables.

const { DIFFERENTIAL_SEED = '1', DIFFERENTIAL_WRITES = '1', DIFFERENTIAL_REPORT } = process.env;
const ROUNDS = Math.ceil(Number(DIFFERENTIAL_WRITES) / WRITES_PER_ROUND);
const hasMutatingPolicies = Number((process.env.KUBERNETES_VERSION || '1.34').split('.')[1]) >= 34;
const MODES = {
  webhook: undefined,
  validation: { mode: 'validation' },
  ...(hasMutatingPolicies && { all: { mode: 'all', mutatingVersion: 'v1beta1' } }),
};
const API_SERVER_FLAGS = [
  // This plugin would give each Pod a volume with a random name.
  '--disable-admission-plugins=ServiceAccount',
  ...(hasMutatingPolicies ? MUTATING_POLICY_FLAGS : []),
];

describeWithCluster(
  `random writes of seed ${DIFFERENTIAL_SEED}`,
  (plane) => {
    const writes = [];
    const report = { counts: {}, problems: {} };
    const count = (name, test) => (report.counts[name] = writes.filter(test).length);
    const isStored = ({ seen }) => seen.outcome.verdict === 'stored';

    /** Fails with the first few writes that have problems, each with all that it takes to repeat it. */
    function expectNoProblems(problemsOf) {
      const bare = (object) =>
        object && { ...object, metadata: { ...object.metadata, managedFields: undefined } };
      const found = writes.flatMap((write) => {
        const problems = problemsOf(write);
        if (problems.length === 0) return [];
        const { round, request, rules, ruleSet, seen } = write;
        const inScope = seen.request ? rulesInScope(ruleSet, seen).map(({ name }) => name) : [];
        return {
          problems,
          write: `round ${round}: ${request.verb} ${request.path} as ${request.user ?? 'admin'}`,
          rules: rules.map(
            (rule) =>
              (inScope.includes(rule.name) ? '' : 'out of scope: ') +
              stringifyExact({ ...rule, match: undefined }),
          ),
          old: stringifyExact(bare(seen.request?.oldObject) ?? null),
          object: stringifyExact(bare(seen.request?.object) ?? request.body),
        };
      });
      report.problems[expect.getState().currentTestName] = found;
      expect(found.slice(0, 3), `${found.length} of ${writes.length} writes`).toEqual([]);
    }

    /** Counts why the writes that `applies` to called the webhook, and fails for any other cause. */
    function expectOnlyNeededCalls(mode, applies) {
      expectNoProblems((write) => {
        if (write.down[mode].verdict !== 'called' || !applies(write)) return [];
        const reason = reasonToCall(mode, write);
        const name = `${mode}: called for ${reason ?? 'no known reason'}`;
        report.counts[name] = (report.counts[name] ?? 0) + 1;
        return reason ? [] : [`needless call: ${write.down[mode].message.slice(0, 120)}`];
      });
    }

    beforeAll(async () => {
      await plane.define(widgetClasses, ...SUBJECTS.filter(({ crd }) => crd));
      await plane.create('/apis/rbac.authorization.k8s.io/v1/clusterrolebindings', {
        metadata: { name: 'guests' },
        roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
        subjects: [{ kind: 'Group', name: 'guests' }],
      });
      const clusterObjects = await createClusterObjects(plane);
      const recorder = await startRecordingWebhook(plane, SUBJECTS);
      try {
        for (let round = 0; round < ROUNDS; round++)
          writes.push(
            ...(await runRound({ plane, recorder, clusterObjects }, DIFFERENTIAL_SEED, round, MODES)),
          );
      } finally {
        recorder.stop();
      }
    }, ROUNDS * 300_000);

    afterAll(() => {
      if (DIFFERENTIAL_REPORT) writeFileSync(DIFFERENTIAL_REPORT, JSON.stringify(report, null, 2));
      if (ROUNDS > 1) console.table(report.counts);
    });

    test('the writes are of every sort', () => {
      const sorts = {
        patched: (write) => isStored(write) && write.seen.isPatched,
        unchanged: (write) => isStored(write) && !write.seen.isPatched,
        denied: ({ seen }) => seen.outcome.verdict === 'denied',
        'patched by apply': (write) =>
          isStored(write) && write.seen.isPatched && write.request.verb === 'apply',
        'patched on update': (write) =>
          isStored(write) && write.seen.isPatched && write.seen.request.oldObject,
      };
      for (const [sort, isOfSort] of Object.entries(sorts))
        expect(count(sort, isOfSort), sort).toBeGreaterThan(10 * ROUNDS);
      const refused = count('refused by the API server', ({ seen }) =>
        seen.outcome.verdict.startsWith('refused'),
      );
      expect(refused).toBeLessThan(count('writes', () => true) / 4);
      expectNoProblems(({ seen }) =>
        ['failed', 'called'].includes(seen.outcome.verdict) ? [seen.outcome.message] : [],
      );
    });

    test('the webhook alone stores and denies what the engine does offline', () => {
      const isLeftStale = ({ unevaluated, up }) =>
        unevaluated && differences(unevaluated, up.webhook).length === 0;
      count('left stale by an unrelated update', isLeftStale);
      expectNoProblems((write) =>
        isLeftStale(write) ? [] : differences(write.seen.outcome, write.up.webhook),
      );
    });

    test.for(['validation', 'all'])('%s stores and denies what the webhook alone does', (mode, { skip }) => {
      skip(!(mode in MODES));
      const mayDiffer = (write) =>
        isTooLargeForPolicy(write, mode) ||
        (mode === 'all' && (mayActOnDefault(write) || isUndoneByPolicy(write)));
      expectNoProblems((write) => {
        const found = differences(write.up.webhook, write.up[mode]);
        return found.length > 0 && mayDiffer(write) ? [] : found;
      });
    });

    test('a dry run gives what is stored', () => {
      expect(count('read back', ({ readBack }) => readBack)).toBeGreaterThan(SUBJECTS.length * ROUNDS);
      expectNoProblems(({ up, readBack }) =>
        readBack ? differences(Object.values(up).at(-1), readBack) : [],
      );
    });

    test('with the server dead, an object that conforms is created', () => {
      const conforms = (write) => isStored(write) && !write.seen.isPatched && !write.seen.request.oldObject;
      expectOnlyNeededCalls('webhook', conforms);
      const created = count(
        'webhook: created with no call',
        (write) => conforms(write) && write.down.webhook.object,
      );
      expect(created).toBeGreaterThan(20 * ROUNDS);
    });

    test('with the server dead, validation denies by itself', () => {
      const denied = count(
        'validation: denied with no call',
        ({ down }) => down.validation.verdict === 'denied',
      );
      expect(denied).toBeGreaterThan(ROUNDS);
    });

    test.runIf(hasMutatingPolicies)('with the server dead, all needs it only for what CEL cannot do', () => {
      const patched = count(
        'all: patched with no call',
        ({ seen, unevaluated, down }) => down.all.object && seen.isPatched && !unevaluated,
      );
      count('all: denied with no call', ({ down }) => down.all.verdict === 'denied');
      expectOnlyNeededCalls('all', () => true);
      expect(patched).toBeGreaterThan(20 * ROUNDS);
    });
  },
  API_SERVER_FLAGS,
);
