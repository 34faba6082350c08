import { afterAll, describe, it, vi } from 'vitest';
import { hasFaketime } from '../support/clock.ts';
import { hasPostgres } from '../support/postgres.ts';
import { FAULT_NAMES, FAULTS } from './faults/index.ts';
import { hasPgBouncer } from './pgbouncer.ts';
import { Clusters, LANES, repeatCommand } from './round.ts';

const SEED = '1';

vi.setConfig({ maxConcurrency: LANES });

describe.skipIf(!hasPostgres).concurrent('every guarantee holds', () => {
  const clusters = new Clusters();
  afterAll(() => clusters.destroy());

  for (const fault of FAULT_NAMES) {
    const { isPooled, stepsDatabaseClock } = FAULTS[fault];
    it.skipIf((isPooled && !hasPgBouncer) || (stepsDatabaseClock && !hasFaketime))(
      `through ${fault}`,
      async ({ expect }) => {
        const { violations, mishaps } = await clusters.play(fault, SEED);
        expect({ violations, mishaps }, repeatCommand(fault, SEED)).toEqual({ violations: {}, mishaps: [] });
      },
    );
  }
});
