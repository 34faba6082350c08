import type { Reporter } from 'vitest/node';
import { chromiumPath } from './chromium.ts';
import { hasPostgres } from './postgres.ts';

/** Names every skipped test. With `KEYFALL_REQUIRE_ALL=1`, a skipped test fails the run. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) =>
      [...module.children.allTests('skipped')].map(
        (test) => `  ${module.relativeModuleId} > ${test.fullName}`,
      ),
    );
    if (skipped.length === 0) return;
    console.log(`Skipped tests:\n${skipped.join('\n')}`);
    if (!hasPostgres)
      console.log(
        'The Postgres server programs were not found. Install them to run the tests that need them.',
      );
    if (!chromiumPath)
      console.log('There is no chromium on PATH. Install it to run the tests of the console.');
    if (process.env.KEYFALL_REQUIRE_ALL === '1') {
      console.error('The run fails, since KEYFALL_REQUIRE_ALL=1 allows no skipped test.');
      process.exitCode = 1;
    }
  },
};
