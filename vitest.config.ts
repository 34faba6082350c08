import { defineConfig } from 'vitest/config';
import { skipReporter } from './test/support/skip-reporter.ts';

export default defineConfig({
  test: {
    include: ['packages/*/src/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    reporters: ['default', skipReporter],
    // These only end a test that hangs. On a busy host, the longest tests take over a minute.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 3,
    expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 20 } },
  },
});
