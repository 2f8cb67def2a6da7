import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.js',
    setupFiles: 'test/support/file-setup.js',
    // Generous, since a file may share two cores with an API server. No test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 100 } },
    maxWorkers: 2,
  },
});
