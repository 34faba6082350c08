import { beforeAll, describe } from 'vitest';
import { test } from '../faults/scene.ts';
import { createDatabase, hasPostgres, psql } from '../support/postgres.ts';
import { buildRelease, hasRelease, releasedSdk } from '../support/release.ts';
import { Site } from './site.ts';

const DOMAINS = [{ name: 'tenant', parents: { b: '10', 10: '9', a: '9' } }];

describe.skipIf(!hasPostgres || !hasRelease)('a service of one release', () => {
  beforeAll(buildRelease, 300_000);

  test.for([
    ['released', 'today'],
    ['today', 'released'],
  ] as const)(
    '(%s) keeps up with an agent of the other (%s)',
    async ([sdkRelease, agentRelease], { scene, expect }) => {
      const url = await createDatabase();
      const site = await new Site(scene).start(agentRelease, { url });
      const sdk = sdkRelease === 'released' ? await releasedSdk() : await import('@keyfall/sdk');
      const early = await site.connect('n', { domains: DOMAINS, create: true }, sdk);
      await psql(
        url,
        `INSERT INTO keyfall.entries (namespace, key, pattern, value)
       SELECT 'n', 'k' || n / 20, jsonb_build_object('tenant', (n % 20)::text), to_json(n) FROM generate_series(0, 10999) n`,
      );
      await early.deleteAll('k1*');
      // This one patches a snapshot in which blocks have been freed.
      const late = await site.connect('n', {}, sdk);
      for (let tenant = 0; tenant < 12; tenant++)
        await late.put({ k1: tenant, k2: -tenant - 1 }, { pattern: { tenant } });
      await late.set('k1', 'brief', { pattern: 'b', ttlSeconds: 1 });
      await early.sync();
      for (const service of [early, late]) {
        await expect.poll(() => service.get('k1', { tenant: 'b' })).toBe(10);
        const answers = [
          service.status,
          service.get('k2', { tenant: 'a' }),
          service.get('k549', { tenant: 19 }),
        ];
        expect([...answers, service.fetch('*').length]).toEqual([
          'live',
          -10,
          10_999,
          11_000 - 111 * 20 + 12,
        ]);
      }
    },
  );
});
