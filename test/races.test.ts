// Whatever reads and then writes, raced against itself and against plain writes, through two agents.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CLI, cleanEnvironment, startAgent, type TestAgent } from './support/agent.ts';
import { callAgent, failure, openService, openSql, writeThrough } from './support/clients.ts';
import { createDatabase, hasPostgres, psql } from './support/postgres.ts';

const hasScript = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux');
const NUMBERS = { glob: 'limits/*', schema: { type: 'number' } };

describe.skipIf(!hasPostgres)('two writers at once', () => {
  let url: string;
  let agents: TestAgent[];
  beforeAll(async () => {
    url = await createDatabase();
    agents = await Promise.all([startAgent({ url }), startAgent({ url })]);
  });
  afterAll(() => Promise.all(agents?.map((agent) => agent.destroy())));

  /** Both calls are planned while a transaction holds the write lock, so neither can see the other. */
  async function collide(first: () => Promise<unknown>, second: () => Promise<unknown>) {
    const sql = await openSql(url);
    const waiting = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    await sql.query('BEGIN; SELECT FROM keyfall.head FOR UPDATE');
    const outcomes = Promise.allSettled([first(), second()]);
    await expect.poll(() => psql(url, waiting)).toBe('2');
    await sql.query('COMMIT');
    return (await outcomes).map(({ reason }) => reason?.code ?? 'done').sort();
  }

  test('six commands that edit parents keep all six edits', async () => {
    const service = await openService(agents[0]);
    const children = ['a', 'b', 'c', 'd', 'e', 'f'];
    const results = await Promise.all(
      children.map((child, index) =>
        agents[index % 2].cli('namespace', 'parents', service.namespace, 'tenant', `${child}=all`),
      ),
    );
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0]);
    await service.sync();
    expect(Object.keys(service.domainDefinitions[1].parents)).toEqual(children);
  });

  test('two parents that together form a cycle are not both set, and a new domain loses none', async () => {
    const one = await openService(agents[0]);
    const two = await openService(agents[1], { namespace: one.namespace });
    expect(
      await collide(
        () => one.editParents('tenant', { a: 'b' }),
        () => two.editParents('tenant', { b: 'a' }),
      ),
    ).toEqual(['INVALID_DOMAIN', 'done']);
    expect(
      await collide(
        () => one.editParents('tenant', { c: 'd' }),
        () => two.addDomains(['plan']),
      ),
    ).toEqual(['done', 'done']);
    await one.sync();
    expect([one.domains.at(-1), one.domainDefinitions[1].parents.c]).toEqual(['plan', 'd']);
  });

  test('a schema and a write that breaks it never both succeed', async () => {
    for (let round = 0; round < 4; round++) {
      const service = await openService(agents[1]);
      const calls = [
        () => writeThrough(agents[0], 'setSchema', { namespace: service.namespace, ...NUMBERS }),
        () => service.set('limits/rate', 'fast', round % 2 ? { changeSet: 'draft' } : {}),
      ];
      expect(await collide(calls[0], calls[1])).toEqual(['SCHEMA_VIOLATION', 'done']);
    }
  });

  test('two schemas set at once both stay, and a schema is set under constant writes', async () => {
    const service = await openService(agents[1]);
    const { namespace } = service;
    const setSchema = (agent, glob) => writeThrough(agent, 'setSchema', { namespace, ...NUMBERS, glob });
    expect(
      await collide(
        () => setSchema(agents[0], 'a'),
        () => setSchema(agents[1], 'b'),
      ),
    ).toEqual(['done', 'done']);
    let isSet = false;
    const writing = (async () => {
      for (let count = 0; !isSet; count++) await service.set(`limits/${count % 50}`, count);
    })();
    await setSchema(agents[0], 'limits/*').finally(() => {
      isSet = true;
    });
    await writing;
    const summaries = await callAgent(agents[0], 'namespaces');
    expect(Object.keys(summaries.find(({ name }) => name === namespace).schemas)).toEqual([
      'a',
      'b',
      'limits/*',
    ]);
  });

  test('a rollback does not bring back a value that a schema refuses, however late it was replaced', async () => {
    const service = await openService(agents[1]);
    const { namespace } = service;
    const { revision } = await service.set('limits/rate', 'fast');
    await writeThrough(agents[0], 'setSchema', { namespace, ...NUMBERS, force: true });
    const sql = await openSql(url);
    await sql.query(`BEGIN; SELECT keyfall.set('${namespace}', 'limits/rate', '5')`);
    const rollback = writeThrough(agents[0], 'rollback', { namespace, revision }).catch((error) => error);
    await expect
      .poll(() =>
        psql(
          url,
          `SELECT count(*) FROM pg_locks WHERE NOT granted AND pid IN (SELECT pid FROM pg_stat_activity WHERE datname = current_database())`,
        ),
      )
      .toBe('1');
    await sql.query('COMMIT');
    expect(await rollback).toMatchObject(failure('SCHEMA_VIOLATION'));
  });

  test('of two who publish one set, one succeeds, and a live write is never lost to a draft', async () => {
    const one = await openService(agents[0]);
    const two = await openService(agents[1], { namespace: one.namespace });
    await one.set('k', 'draft', { changeSet: 'set' });
    expect(
      await collide(
        () => one.publishChangeSet('set'),
        () => two.publishChangeSet('set'),
      ),
    ).toEqual(['NOT_FOUND', 'done']);
    for (const [publisher, writer] of [
      [one, two],
      [two, one],
    ]) {
      await publisher.set('k', 'draft', { changeSet: 'set', rebase: true });
      const value = `live ${publisher.revision}`;
      await collide(
        () => publisher.publishChangeSet('set'),
        () => writer.set('k', value),
      );
      await one.sync();
      expect(one.get('k')).toBe(value);
    }
  });

  test('a large conditional batch is checked as a whole', async () => {
    const one = await openService(agents[0]);
    const two = await openService(agents[1], { namespace: one.namespace });
    const claim = (service, value) =>
      service.batch(
        Array.from({ length: 2200 }, (_, index) => ({
          op: 'set',
          key: `${index}`.padStart(1000, 'k'),
          value,
          ifAbsent: true,
          description: value,
        })),
      );
    expect(
      await collide(
        () => claim(one, 'one'),
        () => claim(two, 'two'),
      ),
    ).toEqual(['VERSION_CONFLICT', 'done']);
    await one.sync();
    const entries = one.fetch('*');
    const winner = await one.description(entries.at(-1).key);
    expect(entries.filter(({ value }) => value === winner)).toHaveLength(2200);
    await expect.poll(() => psql(url, 'SELECT count(*) FROM keyfall.uploads')).toBe('0');
  });

  test.skipIf(!hasScript).for([
    ['delete NS --glob "*"', (service) => service.set('new', 1)],
    ['delete NS k', (service) => service.set('k', 'edited')],
    ['changeset discard NS set', (service) => service.set('new', 1, { changeSet: 'set' })],
    ['rollback NS --to 0', (service) => service.set('new', 1)],
    ['namespace delete NS', (service) => service.set('new', 1)],
    [
      'schema remove NS "limits/*"',
      ({ namespace }) => writeThrough(agents[1], 'setSchema', { namespace, ...NUMBERS, schema: true }),
    ],
  ])('"%s" removes only what its user was shown', async ([words, interfere]) => {
    const service = await openService(agents[1]);
    await service.batch([
      { op: 'set', key: 'k', value: 1 },
      { op: 'set', key: 'k', value: 2, changeSet: 'set' },
    ]);
    await writeThrough(agents[1], 'setSchema', { namespace: service.namespace, ...NUMBERS });
    const env = { ...cleanEnvironment, ...agents[0].env, NODE: process.execPath, CLI };
    const child = spawn(
      'script',
      ['-qec', `"$NODE" "$CLI" ${words.replace('NS', service.namespace)}`, '/dev/null'],
      { env },
    );
    onTestFinished(() => void child.kill());
    let screen = '';
    child.stdout.on('data', (text) => {
      screen += text;
    });
    await expect.poll(() => screen).toContain('Go ahead?');
    const { revision } = await interfere(service);
    child.stdin.write('y\n');
    const [code] = await once(child, 'close');
    await service.sync();
    expect({ code, screen, revision: service.revision }).toEqual({
      code: 4,
      screen: expect.stringContaining('changed since it was shown'),
      revision,
    });
  });
});
