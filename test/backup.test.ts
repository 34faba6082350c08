import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@keyfall/sdk';
import { Link } from '@keyfall/sdk/internal';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLI, runCli, STORES, startAgent, startNode, temporaryFolder } from './support/agent.ts';
import { createDatabase, hasPostgres, psql } from './support/postgres.ts';

const AWKWARD = {
  'line\nfeed\r\nand\u2028separator': 'nul \u0000, lone \ud800 and \udfff',
  '["looks", "like a row"]': { z: 1, a: [null, '\\u0000'] },
  '\ufeffü😀': null,
  large: '"'.repeat(2 ** 19 - 1),
  'large too': 'é'.repeat(2 ** 19 - 1),
};
const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

function closedAfterTest(closable) {
  onTestFinished(() => closable.close());
  return closable;
}

function linkTo(agent) {
  const link = closedAfterTest(new Link(agent.socket, 'tester'));
  return (method, params = {}): Promise<ReturnType<typeof JSON.parse>> =>
    link.call(method, JSON.stringify(params));
}

async function open(agent, namespace, options = {}) {
  return closedAfterTest(await connect({ socket: agent.socket, namespace, ...options }));
}

async function startOnPostgres(url = undefined) {
  const agent = await startAgent({ url: url ?? (await createDatabase()) });
  onTestFinished(() => agent.destroy());
  return agent;
}

async function succeed(running) {
  const { code, stdout, stderr } = await running;
  expect(code, stderr).toBe(0);
  return stdout;
}

const dump = (agent, ...args) => succeed(agent.cli('dump', ...args));
const restore = (agent, input, args = ['--yes']) =>
  runCli(['restore', '-', ...args], { env: agent.env, input });
const linesOf = (text) => text.trimEnd().split('\n');
/** Leaves out the header, which has the time, and the trailer. */
const rowsOf = (text) => linesOf(text).slice(1, -1);
const envelope = (namespace) => ({ namespace, requestId: randomUUID(), deadline: Date.now() + 10_000 });
const rollBack = (agent, namespace, revision) =>
  agent.cli('rollback', namespace, '--to', `${revision}`, '--yes');

function withFreshChecksum(text) {
  const lines = linesOf(text);
  const trailer = JSON.parse(lines.pop());
  const body = `${lines.join('\n')}\n`;
  return body + JSON.stringify({ ...trailer, sha256: createHash('sha256').update(body).digest('hex') });
}

describe.for(STORES)('on $store', ({ isAvailable, options }) => {
  describe.skipIf(!isAvailable)('dump and restore', () => {
    let agent: Awaited<ReturnType<typeof startAgent>>;
    let empty: string;
    beforeAll(async () => {
      agent = await startAgent(await options());
      empty = await dump(agent);
    });
    afterAll(() => agent?.destroy());

    async function startAfresh() {
      await succeed(restore(agent, empty));
      return open(agent, 'texts', { create: true, domains: [{ name: 'country', parents: { AT: 'DE' } }] });
    }

    test.skipIf(!hasPostgres)('moves everything to another Postgres', async () => {
      const texts = await startAfresh();
      const call = linkTo(agent);
      await texts.put(AWKWARD);
      const first = await texts.set('greeting', 'Hallo', {
        pattern: 'DE',
        description: 'On top',
        message: 'First',
      });
      const { version } = await texts.set('greeting', 'Servus', { pattern: 'DE' });
      await texts.set('timeout', 30, { ttlSeconds: 3600 });
      await texts.set('timeout', 60, { changeSet: 'next' });
      await call('setSchema', { ...envelope('texts'), glob: 'timeout', schema: { type: 'number' } });
      await call('retention', { days: 7 });
      const original = await dump(agent);

      const target = await startOnPostgres();
      await succeed(restore(target, original, ['--actor', 'ops', '-m', 'Move']));
      const copy = rowsOf(await dump(target));
      const [added] = copy.splice(
        copy.findIndex((line) => line.includes('"ops", "Move"')),
        1,
      );
      expect(JSON.parse(added)[0]).toBe(JSON.parse(linesOf(original)[0]).revision + 1);
      expect(copy).toEqual(rowsOf(original));

      const moved = await open(target, 'texts');
      expect(moved.fetch('*')).toEqual(texts.fetch('*'));
      for (const [key, value] of Object.entries(AWKWARD)) expect(moved.get(key)).toEqual(value);
      expect(moved.get('greeting', { country: 'AT' })).toBe('Servus');
      expect(await moved.history('greeting')).toEqual(await texts.history('greeting'));
      expect(await linkTo(target)('descriptions', { namespace: 'texts', glob: '*' })).toEqual([
        ['greeting', 'On top'],
      ]);
      expect(await linkTo(target)('retention')).toMatchObject({ days: 7 });
      await expect(moved.set('timeout', '30')).rejects.toMatchObject({ code: 'SCHEMA_VIOLATION' });
      await moved.set('greeting', 'Moin', { pattern: 'DE', ifVersion: version });
      await moved.publishChangeSet('next');
      expect(moved.get('timeout')).toBe(60);
      await succeed(rollBack(target, 'texts', first.revision));
      await moved.sync();
      expect([moved.get('greeting', { country: 'DE' }), moved.get('timeout')]).toEqual(['Hallo', undefined]);
    });

    test.for([0, 3])('keeps a service running when it has made %i writes since the dump', async (writes) => {
      const texts = await startAfresh();
      const early = await texts.put({ same: 0, edited: 'early', removed: 0 });
      await texts.set('edited', 'dumped');
      const backup = await dump(agent);
      const later = [
        () => texts.set('edited', 'later'),
        () => texts.delete('removed'),
        () => texts.set('added', 0),
      ];
      for (const write of later.slice(0, writes)) await write();
      const before = texts.revision;
      const events = [];
      const record = (action) => (entries) => events.push(...entries.map(({ key }) => `${action} ${key}`));
      texts.registerHook({
        path: '*',
        onCreate: record('create'),
        onUpdate: record('update'),
        onDelete: record('delete'),
      });

      await succeed(restore(agent, backup));
      await texts.sync();
      expect([texts.status, texts.revision, texts.get('edited')]).toEqual(['live', before + 1, 'dumped']);
      expect(events.sort()).toEqual(writes ? ['create removed', 'delete added', 'update edited'] : []);

      await texts.set('edited', 'after');
      if (writes)
        expect((await rollBack(agent, 'texts', before)).stderr).toContain('A restore took revision');
      await succeed(rollBack(agent, 'texts', early.revision));
      await texts.sync();
      expect(Object.fromEntries(texts.view({}).all())).toEqual({ same: 0, edited: 'early', removed: 0 });
    });

    test('keeps a service running when the dump has an earlier namespace of the same name', async () => {
      const earlier = await startAfresh();
      await earlier.set('greeting', 'Hello');
      await earlier.close();
      const backup = await dump(agent, '--no-history');
      const texts = await startAfresh();
      const before = texts.revision;
      await succeed(restore(agent, `\ufeff${backup.replaceAll('\n', '\r\n')}`));
      await texts.sync();
      expect([texts.status, texts.get('greeting')]).toEqual(['live', 'Hello']);
      expect(await texts.history('greeting')).toEqual([]);
      expect((await rollBack(agent, 'texts', before)).stderr).toContain('History holds');
    });

    test('refuses a bad file with its line and cause, and writes nothing', async () => {
      await (await startAfresh()).set('greeting', 'Hello', { pattern: 'DE' });
      const good = await dump(agent);
      const lines = linesOf(good);
      const row = lines.findIndex((line) => line.includes('Hello'));
      const last = lines.length;
      const cases = [
        ['', 'Line 1 .*not the header'],
        [good.replace('"version":2', '"version":3'), 'Line 1 .*version 3.*Upgrade'],
        [`${lines.slice(0, -1).join('\n')}\n`, `Line ${last} .*cut short`],
        [good.slice(0, good.indexOf('Hello')), `Line ${row + 1} .*cut short`],
        [good.replace('Hello', 'Hallo'), `Line ${last} .*checksum`],
        [good.replace('Hello', '"Hello'), `Line ${row + 1} .*not a JSON`],
        [lines.toSpliced(row, 1).join('\n'), `Line ${last - 1} .*1 rows of entries, and there are 0`],
        [good + good, `Line ${last + 1} .*after the trailer`],
        [
          withFreshChecksum(good.replace('{"country": "DE"}', '{"city": "DE"}')),
          `lines ${row + 1} to .*not a domain`,
        ],
        [withFreshChecksum(good.replace('Hello\\"', 'Hello')), `lines ${row + 1} to .*malformed`],
      ];
      for (const [file, cause] of cases) {
        const { code, stderr } = await restore(agent, file);
        expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
        expect(stderr).not.toContain('Hello');
      }
      expect(rowsOf(await dump(agent))).toEqual(rowsOf(good));
    });

    test('removes no namespace that the user has not agreed to lose', async () => {
      await (await startAfresh()).set('greeting', 'Hello');
      const unasked = await restore(agent, empty, []);
      expect([unasked.code, unasked.stderr]).toEqual([
        2,
        expect.stringMatching(/remove texts \(1 entry\).*--yes/),
      ]);

      const call = linkTo(agent);
      for (const byte of Buffer.from(empty))
        void call('stageRestore', { base64: btoa(String.fromCharCode(byte)) });
      expect((await call('previewRestore')).namespaces).toEqual([{ name: 'texts', entries: 1 }]);
      await open(agent, 'late', { create: true, domains: [] });
      await expect(call('restore', { replacing: ['texts'] })).rejects.toThrow('"late" was created meanwhile');
      expect(await call('namespaces')).toMatchObject([{ name: 'late' }, { name: 'texts', entries: 1 }]);
    });

    test('lets writes go on while nobody reads the output, and leaves them out', async () => {
      const texts = await startAfresh();
      await texts.put(AWKWARD);
      const { child, ended } = startNode([CLI, 'dump'], { env: agent.env });
      await once(child.stdout, 'data');
      child.stdout.pause();
      await texts.set('meanwhile', 1);
      expect(child.exitCode).toBe(null);
      expect(readdirSync(agent.dataDir).filter((name) => name.startsWith('dump'))).toEqual([]);
      child.stdout.resume();
      const output = await succeed(ended);
      expect(output.includes('meanwhile')).toBe(false);
      await succeed(restore(agent, output));
    });
  });
});

describe.skipIf(!hasPostgres)('with Postgres', () => {
  async function startAs(url, grants) {
    const login = Object.assign(new URL(url), {
      username: `r${randomUUID().slice(0, 8)}`,
      password: 'secret',
    });
    await psql(
      url,
      `CREATE ROLE ${login.username} LOGIN PASSWORD 'secret'; GRANT USAGE ON SCHEMA keyfall TO ${login.username};
       GRANT ${grants} ON ALL TABLES IN SCHEMA keyfall TO ${login.username}`,
    );
    return startOnPostgres(login.href);
  }

  test('a reader can dump, a writer without DDL rights can restore, and the exact text stays', async () => {
    const owner = await startOnPostgres();
    const { url } = owner.options;
    const texts = await open(owner, 'texts', { create: true, domains: [] });
    const exact = '{ "b":\t1.10,\r\n "b": 12345678901234567890 }';
    await psql(
      url,
      `INSERT INTO keyfall.entries (namespace, key, value) VALUES ('texts', 'odd', '${exact}')`,
    );
    const reader = await startAs(url, 'SELECT');
    const backup = await dump(reader);
    expect((await restore(reader, backup)).stderr).toContain('may only read');

    await texts.delete('odd');
    const writer = await startAs(url, 'SELECT, INSERT, UPDATE, DELETE');
    await succeed(restore(writer, backup));
    expect(await psql(url, 'SELECT value FROM keyfall.entries')).toBe(exact);
    await vi.waitFor(() => expect(texts.get('odd')).toBeDefined(), 5000);

    expect((await restore(writer, backup.slice(0, -20))).code).toBe(2);
    await vi.waitFor(
      async () => expect(await psql(url, 'SELECT count(*) FROM keyfall.uploads')).toBe('0'),
      5000,
    );
  });

  test('a file is private, and a failed dump leaves the older one alone', async () => {
    const agent = await startOnPostgres();
    const file = join(folder, 'backup.jsonl');
    writeFileSync(file, 'older', { mode: 0o644 });
    await dump(agent, file);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    await succeed(agent.cli('restore', file));
    const saved = readFileSync(file, 'utf8');

    await psql(agent.options.url, 'ALTER TABLE keyfall.changes RENAME old_value TO renamed');
    expect((await agent.cli('dump', file)).stderr).toContain('old_value');
    expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['backup.jsonl'], saved]);
    expect((await agent.cli('dump', join(folder, 'missing/file'))).stderr).toContain('Cannot write');
    expect((await agent.cli('restore', folder)).stderr).toContain('Cannot read');
  });
});
