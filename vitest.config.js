import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// CONTRIBUTING.md describes the two tiers.

const INTEGRATION = 'test/**/*.integration.test.ts';

const unit = {
  name: 'unit',
  include: ['test/**/*.test.ts'],
  exclude: [INTEGRATION],
  globalSetup: 'test/support/scratch-setup.js',
  env: { KUBE_USHER_TEST_TIER: 'unit' },
  maxWorkers: availableParallelism(),
  sequence: { groupOrder: 0 },
};

const integration = {
  name: 'integration',
  include: [INTEGRATION],
  globalSetup: ['test/support/scratch-setup.js', 'test/support/programs-setup.js'],
  setupFiles: 'test/support/file-setup.js',
  // The Go programs trade memory for CPU: they collect garbage only when they near this limit.
  env: { GOGC: 'off', GOMEMLIMIT: '900MiB' },
  // A file spends about half of its time waiting, for a watch event or a timer.
  maxWorkers: Math.min(2 * availableParallelism(), 8),
  sequence: { groupOrder: 1 },
};

export default defineConfig({
  test: {
    // Files share their modules, since loading them anew for each would take longer than the unit tests do. So a test
    // must restore what it changes, and cannot use vi.mock.
    isolate: false,
    // Generous, since a file may share two cores with several API servers. No test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 100 } },
    projects: [unit, integration].map((test) => ({ extends: true, test })),
  },
});
