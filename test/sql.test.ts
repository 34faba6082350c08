import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDomains, parsePattern } from '@keyfall/sdk/internal';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openDatabase } from '../packages/agent/src/database/open.ts';
import { runCli, STORES, startAgent, temporaryFolder } from './support/agent.ts';
import { failure, openService, openSql, recordHooks } from './support/clients.ts';
import { createDatabase, hasPostgres, psql } from './support/postgres.ts';

const INSERT = 'INSERT INTO keyfall.entries (namespace, key, pattern, value)';

// Nothing else can reach the embedded store while an agent holds it.
describe.skipIf(!hasPostgres)('SQL beside a running agent', () => {
  let url: string;
  let agent: Awaited<ReturnType<typeof startAgent>>;
  beforeAll(async () => {
    url = await createDatabase();
    agent = await startAgent({ url });
  });
  afterAll(() => agent?.destroy());

  /** A service that holds a = 1 and b = 2. In `run`, `:space` stands for its namespace. */
  async function setUp() {
    const service = await openService(agent);
    await service.put({ a: 1, b: 2 });
    const client = await openSql(url);
    const run = async (sql) => {
      await client.query(sql.replaceAll(':space', `'${service.namespace}'`));
      await service.sync();
    };
    return { service, client, run, hooks: recordHooks(service), start: service.revision };
  }

  test.for([
    ['keyfall.set', `SELECT keyfall.set(:space, 'a', '3', 'DE|x')`, [['create', 'a de|x 3']]],
    ['keyfall.delete', `SELECT keyfall.delete(:space, 'a')`, [['delete', 'a * 1']]],
    [
      'INSERT',
      `${INSERT} VALUES (:space, 'c', '{}', '3'), (:space, 'c', '{"tenant": "x"}', '4')`,
      [['create', 'c * 3', 'c *|x 4']],
    ],
    ['UPDATE', `UPDATE keyfall.entries SET value = '2' WHERE namespace = :space`, [['update', 'a * 2']]],
    [
      'an UPDATE that moves a row',
      `UPDATE keyfall.entries SET key = 'c', pattern = '{"language": "de"}' WHERE namespace = :space AND key = 'a'`,
      [
        ['delete', 'a * 1'],
        ['create', 'c de 1'],
      ],
    ],
    ['DELETE', 'DELETE FROM keyfall.entries WHERE namespace = :space', [['delete', 'a * 1', 'b * 2']]],
    [
      'MERGE',
      `MERGE INTO keyfall.entries e USING (VALUES ('a'), ('b'), ('c')) AS s (key) ON e.namespace = :space AND e.key = s.key
       WHEN MATCHED AND s.key = 'a' THEN DELETE WHEN MATCHED THEN UPDATE SET value = '5'
       WHEN NOT MATCHED THEN INSERT (namespace, key, value) VALUES (:space, s.key, '6')`,
      [
        ['delete', 'a * 1'],
        ['create', 'c * 6'],
        ['update', 'b * 5'],
      ],
    ],
    ['TRUNCATE', 'TRUNCATE keyfall.entries', [['delete', 'a * 1', 'b * 2']]],
    [
      'a transaction that empties the table and fills it again',
      `BEGIN; TRUNCATE keyfall.entries; ${INSERT} VALUES (:space, 'a', '{}', '1'), (:space, 'b', '{}', '3'); COMMIT`,
      [['update', 'b * 3']],
    ],
    [
      'a transaction with savepoints',
      `BEGIN; SAVEPOINT first; SELECT keyfall.set(:space, 'a', '7'); ROLLBACK TO first;
       SELECT keyfall.set(:space, 'c', '3'); SAVEPOINT second; SELECT keyfall.delete(:space, 'b'); ROLLBACK TO second;
       SELECT keyfall.set(:space, 'd', '0'); SELECT keyfall.set(:space, 'd', '4'); RELEASE first; COMMIT`,
      [['create', 'c * 3', 'd * 4']],
    ],
    [
      'a transaction with immediate constraints',
      `BEGIN; SET CONSTRAINTS ALL IMMEDIATE; SELECT keyfall.set(:space, key, '3') FROM unnest('{c,d,e}'::text[]) key; COMMIT`,
      [['create', 'c * 3', 'd * 3', 'e * 3']],
    ],
    [
      'a bulk loader that turns triggers off',
      `SET session_replication_role = replica; ${INSERT} VALUES (:space, 'c', '{}', '3');
       UPDATE keyfall.entries SET value = '4' WHERE namespace = :space AND key = 'b';
       DELETE FROM keyfall.entries WHERE namespace = :space AND key = 'a'`,
      [
        ['delete', 'a * 1'],
        ['create', 'c * 3'],
        ['update', 'b * 4'],
      ],
    ],
  ])('%s reaches a service as one revision', async ([, sql, expected]) => {
    const { service, client, run, hooks, start } = await setUp();
    await run(sql);
    expect(hooks).toEqual(expected);
    expect(service.revision).toBe(start + 1);
    const { rows } = await client.query(
      `SELECT change_count = (SELECT count(*) FROM keyfall.changes WHERE revision = $1) AS is_counted,
         $2 = ANY (namespaces) AS is_listed,
         (SELECT json_agg(value ORDER BY key, pattern) FROM keyfall.entries WHERE namespace = $2) AS stored
       FROM keyfall.revisions WHERE revision = $1`,
      [start + 1, service.namespace],
    );
    expect(rows[0]).toMatchObject({ is_counted: true, is_listed: true });
    expect(
      service
        .fetch('*')
        .map(({ value }) => value)
        .sort(),
    ).toEqual((rows[0].stored ?? []).sort());
  });

  test('COPY reaches a service unasked, also when it is too large for a delta', async () => {
    const { service, hooks, start } = await setUp();
    const file = join(agent.dataDir, 'rows.csv');
    for (const [round, count] of [2, 10_001].entries()) {
      writeFileSync(
        file,
        Array.from({ length: count }, (_, n) => `${service.namespace},${round}/${n},${n}\n`).join(''),
      );
      await psql(url, `\\copy keyfall.entries (namespace, key, value) FROM '${file}' CSV`);
      await expect.poll(() => service.get(`${round}/${count - 1}`)).toBe(count - 1);
    }
    expect(hooks.map((call) => call.length - 1)).toEqual([2, 10_001]);
    expect(service.revision).toBe(start + 2);
  });

  test('a rollback, and a write that changes nothing, leave no trace', async () => {
    const { service, run, hooks, start } = await setUp();
    const before = service.fetch('*');
    await run(`BEGIN; SELECT keyfall.set(:space, 'a', '9'); TRUNCATE keyfall.entries; ROLLBACK`);
    await run(`SELECT keyfall.set(:space, 'a', ' 1 '), keyfall.delete(:space, 'missing')`);
    await run('UPDATE keyfall.entries SET value = value, revision = 99');
    expect([hooks, service.revision, service.fetch('*')]).toEqual([[], start, before]);
  });

  test('history has the actor, the message and both values', async () => {
    const { service, run, start } = await setUp();
    await run(`BEGIN; SET LOCAL keyfall.actor = 'deploy'; SET LOCAL keyfall.message = 'Raise it';
      UPDATE keyfall.entries SET value = '{"to": null}' WHERE namespace = :space AND key = 'a'; COMMIT`);
    await run(`SELECT keyfall.delete(:space, 'a')`);
    const common = { key: 'a', pattern: '*', time: expect.any(Date) };
    expect(await service.history('a', { limit: 2 })).toEqual([
      { ...common, revision: start + 2, actor: 'postgres', action: 'delete', oldValue: { to: null } },
      {
        ...common,
        revision: start + 1,
        actor: 'deploy',
        message: 'Raise it',
        action: 'update',
        oldValue: 1,
        newValue: { to: null },
      },
    ]);
  });

  test('text that looks like SQL, a pattern or a format stays text', async () => {
    const { service, client } = await setUp();
    const texts = [
      "'); DROP TABLE keyfall.entries; --",
      '$$ $1 %s %I',
      '\\x00 \\',
      '%_',
      '{"a",NULL}',
      '__proto__',
      'a|*\n"',
    ];
    for (const text of texts) {
      const pattern = `*|${text.replace(/[|\\]/g, '\\$&')}`;
      await client.query('SELECT keyfall.set($1, $2, $3, $4, $2)', [
        service.namespace,
        text,
        JSON.stringify(text),
        pattern,
      ]);
      await service.set(text, `${text}\0`, { pattern: { tenant: text }, message: text, description: text });
      expect(service.view({ tenant: text }, { changeSets: [text] }).get(text)).toBe(text);
      expect(await service.description(text)).toBe(text);
      expect(await service.history(text)).toMatchObject([
        { pattern, message: text, newValue: `${text}\0` },
        { pattern, changeSet: text, newValue: text },
      ]);
      await service.deleteAll(`${text}*`);
    }
    expect(service.fetch('*').map(({ key }) => key)).toEqual(['a', 'b']);
  });
});

for (const { store, isAvailable, options } of STORES) {
  describe.skipIf(!isAvailable)(`the rules in SQL, on ${store}`, () => {
    const DOMAINS = [
      { name: 'language', ignoreCase: true },
      { name: 'tenant' },
      { name: 'city', ignoreCase: true },
    ];
    let dataDir: string;
    let database: Awaited<ReturnType<typeof openDatabase>>;
    const first = async (sql, ...parameters) => (await database.query(sql, parameters))[0][0];
    /** Resolves to nothing if one of Keyfall's own rules refuses. */
    const unlessRefused = (promise) =>
      promise.catch((error) => (error.sqlState === 'KF001' ? undefined : Promise.reject(error)));
    const attempt = (parse) => {
      try {
        return parse();
      } catch {
        return undefined;
      }
    };

    beforeAll(async () => {
      const { url, ...embedded } = await options();
      dataDir = embedded.dataDir ?? temporaryFolder();
      await runCli(['migrate', '--data-dir', dataDir, ...(url ? ['--database-url', url] : [])]);
      database = await openDatabase(url ? { url } : { dataDir });
      await database.query(`INSERT INTO keyfall.namespaces (name, domains) VALUES ('n', $1)`, [
        JSON.stringify(DOMAINS),
      ]);
      await database.query(`SELECT keyfall.set('n', 'kept', '"text"')`);
    });
    afterAll(async () => {
      await database?.close();
      rmSync(dataDir, { recursive: true });
    });

    const row = (key, pattern, value) => `${INSERT} VALUES ('n', ${key}, ${pattern}, (${value})::json)`;
    test.for([
      [`SELECT keyfall.set('n', 'k', '1', NULL)`, /pattern is empty or NULL.*'\*'/],
      [`SELECT keyfall.set('n', 'k', '1', '')`, /pattern is empty or NULL/],
      [`SELECT keyfall.delete('n', 'kept', NULL)`, /pattern is empty or NULL/],
      [`SELECT keyfall.delete('n', 'kept', '')`, /pattern is empty or NULL/],
      [`SELECT keyfall.delete('n', 'kept', '*', NULL)`, /must not be NULL/],
      [`SELECT keyfall.set('n', 'k', NULL)`, /must not be NULL.*'null'/],
      [`SELECT keyfall.set('n', 'k', '1', 'a|b|c|d')`, /too many slots/],
      [`SELECT keyfall.set('n', 'k', '1', 'a||c')`, /empty slot for tenant/],
      [`SELECT keyfall.delete('n', 'kept', '*|')`, /empty slot for tenant/],
      [`SELECT keyfall.set('n', 'k', '1', 'İ')`, /in lower case/],
      [`SELECT keyfall.set('n', 'k', '1', ttl_seconds => 'NaN')`, /ttl_seconds must be/],
      [`SELECT keyfall.set('n', 'k', '1', '*', repeat('c', 257))`, /256 bytes/],
      [`SELECT keyfall.set('other', 'k', '1')`, /no namespace "other".*keyfall namespace create/],
      [`UPDATE keyfall.entries SET namespace = 'other'`, /no namespace "other"/],
      [`UPDATE keyfall.entries SET expires_at = 'infinity'`, /Use NULL for never/],
      [row(`''`, `'{}'`, `'1'`), /1 to 2,048 bytes/],
      [row(`repeat('é', 1025)`, `'{}'`, `'1'`), /1 to 2,048 bytes/],
      [row(`'k'`, `'"de"'`, `'1'`), /pattern is an object/],
      [row(`'k'`, `'{"region": "x"}'`, `'1'`), /"region" is not a domain/],
      [row(`'k'`, `'{"tenant": null}'`, `'1'`), /non-empty string/],
      [row(`'k'`, `'{"tenant": ""}'`, `'1'`), /non-empty string/],
      [row(`'k'`, `'{"tenant": 7}'`, `'1'`), /non-empty string/],
      [row(`'k'`, `'{"tenant": "*"}'`, `'1'`), /leave the domain out/],
      [row(`'k'`, `'{"language": "DE"}'`, `'1'`), /lower case/],
      [row(`'k'`, `jsonb_build_object('tenant', repeat('t', 257))`, `'1'`), /256 bytes/],
      [row(`'k'`, `'{}'`, `to_json(repeat('v', 1048575))`), /1 MiB/],
      [row(`'k'`, `'{}'`, `repeat('[', 65) || repeat(']', 65)`), /64 deep/],
      [row(`'k'`, `'{}'`, `'[-1e309]'`), /too large for JavaScript/],
      [row(`'k'`, `'{}'`, `'1e999999'`), /too large for JavaScript/],
      [row(`'k'`, `'{}'`, `repeat('9', 310)`), /too large for JavaScript/],
      [`SET LOCAL session_replication_role = replica; ${row(`''`, `'{}'`, `'1'`)}`, /1 to 2,048 bytes/],
      [
        `WITH gone AS (DELETE FROM keyfall.entries RETURNING 1) ${INSERT} SELECT 'n', 'kept', '{}', '2' FROM gone LIMIT 1`,
        /two statements/,
      ],
      [
        `WITH moved AS (UPDATE keyfall.entries SET key = 'k' RETURNING 1) ${INSERT} SELECT 'n', 'kept', '{}', '2' FROM moved LIMIT 1`,
        /two statements/,
      ],
      [`UPDATE keyfall.namespaces SET domains = '[]'`, /keeps .* its domains/],
      [`UPDATE keyfall.namespaces SET name = 'm'`, /keeps its name/],
      [`UPDATE keyfall.namespaces SET schemas = '{"*": {}}'`, /keyfall schema set/],
      [`UPDATE keyfall.namespaces SET schemas = '{"*": "{"}'`, /keyfall schema set/],
      [`UPDATE keyfall.namespaces SET schemas = '{"": "{}"}'`, /keyfall schema set/],
    ])('refuses %s', async ([sql, message]) => {
      const state = 'SELECT (SELECT json_agg(e)::text FROM keyfall.entries e) || revision FROM keyfall.head';
      const before = await first(state);
      await expect(database.execute(sql)).rejects.toMatchObject(failure('DATABASE_ERROR', message));
      expect(await first(state)).toBe(before);
    });

    test('takes values at the limits, and spells them without white space', async () => {
      const values = [
        JSON.stringify('v'.repeat(2 ** 20 - 2)),
        `${'['.repeat(64)}"[[\\"{"${']'.repeat(64)}`,
        '[1.7976931348623157e308,"1e999"]',
        `0.${'3'.repeat(400)}`,
        '"\\u0000\\ud800"',
        '{"b":"x y","a":[1]}',
      ];
      for (const json of values) {
        for (const given of [`${json} `, `\n${json}`]) {
          await database.query(`SELECT keyfall.set('n', 'kept', $1)`, [given]);
          expect(await first('SELECT value FROM keyfall.entries')).toBe(json);
        }
      }
    });

    test('gives a pattern the identity that JavaScript does, or refuses it', async () => {
      const domains = parseDomains(DOMAINS);
      const pieces = [...'|||**\\aA İΣσςıIẞKǅ𐐀𞤀😀\n"', '\\|', '\\\\', 'De', 'É'.repeat(64)];
      const piece = fc.oneof(
        { weight: 6, arbitrary: fc.constantFrom(...pieces) },
        fc.string({ unit: 'grapheme', maxLength: 2 }),
      );
      let agreed = 0;
      const property = fc.asyncProperty(fc.string({ unit: piece, maxLength: 7 }), async (text) => {
        const written = await unlessRefused(
          database.query(
            `${INSERT} VALUES ('n', 'k', keyfall.parse_pattern('n', $1), '1') ON CONFLICT ON CONSTRAINT entries_pkey DO UPDATE SET value = to_json(random()) RETURNING pattern`,
            [text],
          ),
        );
        if (!written && /[İΣ]/.test(text)) return;
        expect(written && JSON.parse(written[0][0])).toEqual(attempt(() => parsePattern(text, domains)));
        if (written) agreed++;
      });
      await fc.assert(property, { seed: 7, numRuns: 500 });
      expect(agreed).toBeGreaterThan(150);
    });

    test('folds every letter as JavaScript does', async () => {
      const letters = Array.from({ length: 0x20000 }, (_, code) => String.fromCodePoint(code))
        .filter((letter) => /\p{Cased}/u.test(letter) && !'İΣ'.includes(letter))
        .join('');
      expect(await first('SELECT keyfall.fold_case($1)', letters)).toBe(letters.toLowerCase());
    });

    test('lets domains be inserted anywhere, but never reordered', async () => {
      const setDomains = (names) =>
        database.query(
          "INSERT INTO keyfall.namespaces (name, domains) VALUES ('ordered', $1) ON CONFLICT (name) DO UPDATE SET domains = excluded.domains",
          [JSON.stringify([...names].map((name) => ({ name })))],
        );
      await setDomains('ac');
      await setDomains('xabcy');
      await expect(setDomains('xbacy')).rejects.toThrow('keeps the order of its domains');
      await expect(setDomains('yzxabc')).rejects.toThrow('keeps the order of its domains');
    });

    test('stores only domain definitions that JavaScript reads the same way', async () => {
      const mostly = (usual, ...odd) => fc.oneof({ weight: 12, arbitrary: usual }, fc.constantFrom(...odd));
      const value = mostly(
        fc.constantFrom('a', 'b', 'c', 'ς', '𐐨', '__proto__', '1'),
        'A',
        'İ',
        'Σ',
        '𐐀',
        '*',
        '',
        'é'.repeat(129),
      );
      const domain = fc.record(
        {
          name: mostly(
            fc.constantFrom('a', 'b', 'C', 'x.y-z', 'constructor'),
            '',
            '1a',
            'é',
            'a\n',
            '__proto__',
            'n'.repeat(64),
            7,
            null,
          ),
          ignoreCase: mostly(fc.boolean(), null, 'true'),
          parents: mostly(fc.dictionary(value, mostly(value, 1, null), { maxKeys: 3 }), null, [], 'a'),
        },
        { requiredKeys: ['name'] },
      );
      const definitions = mostly(
        fc.array(mostly(domain, 'a', null, [], { name: 'a', other: 1 }), { maxLength: 3 }),
        {},
        null,
      );
      let stored = 0;
      const property = fc.asyncProperty(definitions, async (given) => {
        const json = JSON.stringify(given);
        const parsed = attempt(() => parseDomains(JSON.parse(json)));
        if (parsed)
          expect(await first('SELECT keyfall.domains_problem($1)', JSON.stringify(parsed))).toBeNull();
        if ((await first('SELECT keyfall.domains_problem($1)', json)) !== null) return;
        expect(parsed).toEqual(JSON.parse(json).map((each) => ({ ignoreCase: false, parents: {}, ...each })));
        stored++;
      });
      await fc.assert(property, { seed: 7, numRuns: 400 });
      expect(stored).toBeGreaterThan(100);
    });
  });
}
