import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { connect } from '@keyfall/sdk';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CLI, startAgent, startNode, type TestAgent } from './support/agent.ts';
import { databaseIfAny } from './support/postgres.ts';

const DOMAINS = [{ name: 'language', ignoreCase: true }, 'country', 'partner'];
let agent: TestAgent;
let namespaces = 0;

beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
});
afterAll(() => agent.destroy());

/** A namespace of its own, holding entries of the form `[key, pattern, value, options]`. */
async function namespaceWith({ onTestFinished }, entries = []) {
  const ns = `space${++namespaces}`;
  const sdk = await connect({ namespace: ns, socket: agent.socket, create: true, domains: DOMAINS });
  onTestFinished(() => sdk.close());
  await sdk.batch(
    entries.map(([key, pattern, value, more]) => ({ op: 'set', key, pattern, value, ...more })),
  );
  const stored = async () => {
    await sdk.sync();
    return sdk.fetch('*').map(({ key, pattern, value }) => [key, pattern, value]);
  };
  return { ns, sdk, stored };
}

async function run(...args) {
  const { code, stdout, stderr } = await agent.cli(...args);
  expect({ code, stderr }, args.join(' ')).toEqual({ code: 0, stderr: '' });
  return stdout;
}

const json = async (...args) => JSON.parse(await run(...args, '--json'));
const cells = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(/ {2,}/));

async function refused(args, message, code = 2) {
  const result = await agent.cli(...args);
  expect(result, args.join(' ')).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).toMatch(/^error: .+\n$/);
}

describe('namespace', () => {
  test('is created, listed, shown, extended and deleted', async () => {
    const create = ['namespace', 'create', 'shop', 'language:ignoreCase', 'group'];
    expect(await run(...create)).toBe('Created the namespace "shop". Domains: language:ignoreCase group\n');
    expect(await run(...create)).toContain('exists already');
    await refused(['namespace', 'create', 'shop', 'other'], /exists with other domains/, 4);
    await refused(['namespace', 'create', 'shop2', 'a:ignorecase'], /NAME:ignoreCase/);
    expect(await run('namespace', 'add-domains', 'shop', 'partner', '--before', 'group')).toBe(
      'Domains: language:ignoreCase partner group\n',
    );
    await run('set', 'shop', 'a', 'b');
    expect(cells(await run('namespace', 'list'))).toContainEqual([
      'shop',
      '1',
      '1',
      'language:ignoreCase partner group',
    ]);
    expect(await run('namespace', 'show', 'shop')).toMatch(/^Entries: +1$/m);
    await refused(['namespace', 'delete', 'shop'], /delete the namespace "shop" with its 1 entry.*--yes/);
    await run('namespace', 'delete', 'shop', '--yes');
    expect((await json('namespace', 'list')).map(({ name }) => name)).not.toContain('shop');
  });

  test('parents are edited one by one, by the case rule of their domain', async (context) => {
    const { ns } = await namespaceWith(context, [['a', 'no', 'Hei']]);
    const parents = ['namespace', 'parents', ns, 'language'];
    await run(...parents, 'nb=sv', 'nn=no', 'da=no');
    expect(await json(...parents, '--remove', 'DA', 'NB=no')).toEqual({ nb: 'no', nn: 'no' });
    expect(await run('get', ns, 'a', 'language=nb')).toBe('Hei\n');
    await refused([...parents, 'no=nb'], /cycle/);
    await refused([...parents, '--remove', 'fi'], /"fi" has no parent/);
    expect(await run(...parents)).toBe('VALUE  PARENT\nnb     no\nnn     no\n');
  });
});

describe('set', () => {
  test('stores text, or JSON on request, under either form of pattern', async (context) => {
    const { ns, stored } = await namespaceWith(context);
    await Promise.all([
      run('set', ns, 'a', '30', '--string'),
      run('set', ns, 'a', '-5', 'language=DE', 'partner=a|b=c', '--json'),
      run('set', ns, 'b', '{"x":[1.50,1e3,null]}', '--json', '--pattern', '*|CH'),
      run('set', ns, 'c', ''),
      run('set', ns, 'd', '--', '--json'),
    ]);
    expect(await stored()).toEqual([
      ['a', '*', '30'],
      ['a', 'de|*|a\\|b=c', -5],
      ['b', '*|CH', { x: [1.5, 1000, null] }],
      ['c', '*', ''],
      ['d', '*', '--json'],
    ]);
  });

  test('prints a version that locks the next write, and takes an expiry', async (context) => {
    const { ns, sdk } = await namespaceWith(context);
    const [, revision, version] = /revision (\d+), version (\S+)\n$/.exec(
      await run('set', ns, 'a', '1', '--if-absent'),
    );
    await sdk.sync();
    expect([sdk.revision, sdk.getEntry('a').version]).toEqual([Number(revision), version]);
    await refused(['set', ns, 'a', '2', '--if-absent'], /exists already/, 4);
    await run('set', ns, 'a', '2', '--if-version', version, '--ttl', '3600');
    await refused(['set', ns, 'a', '3', '--if-version', version], /has changed/, 4);
    const { value, expiresAt } = await json('get', ns, 'a');
    expect(value).toBe('2');
    expect(Math.round((Date.parse(expiresAt) - Date.now()) / 600_000)).toBe(6);
  });
});

describe('bad input names its cause and cure, and writes nothing', () => {
  const CASES = [
    [
      'too many slots',
      ['set', 'a', 'x', '--pattern', 'a|b|c|d'],
      /too many slots.*language, country, partner/,
    ],
    ['an unknown domain', ['set', 'a', 'x', 'tenant=1'], /"tenant" is not a domain.*language, country/],
    ['an unknown domain in a read', ['get', 'a', 'langauge=de'], /"langauge" is not a domain/],
    ['an unknown domain in a list', ['list', 'langauge=de'], /"langauge" is not a domain/],
    ['an oversize key', ['set', 'k'.repeat(2049), 'x'], /2,049 bytes long, and the limit is 2,048. Shorten/],
    ['an empty pattern', ['set', 'a', 'x', '--pattern', ''], /--pattern.*empty. Give a value/],
    ['an empty domain value', ['set', 'a', 'x', 'partner='], /"partner=" has an empty value/],
    ['an empty change set', ['set', 'a', 'x', '--change-set', ''], /--change-set.*empty/],
    ['an empty version', ['set', 'a', 'x', '--if-version', ''], /--if-version.*empty/],
    ['an empty socket', ['set', 'a', 'x', '--socket', ''], /--socket.*empty/],
    ['a vanished option value', ['set', 'a', '1', '--pattern', '--json'], /looks like another option/],
    ['a pair as --pattern', ['set', 'a', 'x', '--pattern', 'partner=acme'], /value of an option/],
    ['a vanished message', ['delete', 'a', '--yes', '--message', 'partner=acme'], /value of an option/],
    ['a vanished value', ['set', 'a', 'partner=acme'], /value is missing/],
    ['unquoted words', ['set', 'a', 'Hello', 'world'], /"world" is not of the form domain=value/],
    ['a repeated domain', ['set', 'a', 'x', 'partner=a', 'partner=b'], /"partner" is given twice/],
    ['a repeated pattern', ['set', 'a', 'x', '--pattern', 'de', '--pattern', 'fr'], /given twice/],
    ['both forms of pattern', ['set', 'a', 'x', 'language=de', '--pattern', 'fr'], /not as both/],
    ['too many digits', ['set', 'a', '12345678901234567890', '--json'], /would round this number/],
    ['too large a number', ['set', 'a', '[1e999]', '--json'], /column 2: JavaScript would round/],
    ['too small a number', ['set', 'a', '1e-999', '--json'], /would round this number/],
    ['a repeated member', ['set', 'a', '{"x":1,"x":2}', '--json'], /"x" twice/],
    ['broken JSON', ['set', 'a', 'Hello', '--json'], /not JSON.*double quotes/],
    ['an expiry with a unit', ['set', 'a', 'x', '--ttl', '5m'], /whole number/],
    ['a misspelt option', ['set', 'a', 'x', '--patern', 'de'], /unknown option.*--pattern/],
    ['an empty pattern in a delete', ['delete', 'a', '--pattern', '', '--yes'], /empty/],
    ['an empty domain value under a glob', ['delete', '--glob', '*', 'partner=', '--yes'], /empty value/],
    ['a key beside a glob', ['delete', 'a', '--glob', '*', '--yes'], /not both/],
    ['a pattern beside all patterns', ['delete', 'a', 'language=de', '--all-patterns', '--yes'], /not both/],
    ['an empty key in a rollback', ['rollback', '', '--to', '1', '--yes'], /key must be a non-empty/],
  ];

  test.for(CASES)('%s', async ([, [command, ...rest], message], context) => {
    const { ns, stored } = await namespaceWith(context, [['a', '*', 'kept']]);
    await refused([command, ns, ...rest], message);
    expect(await stored()).toEqual([['a', '*', 'kept']]);
  });

  test('an unknown namespace', async () => {
    const commands = [
      ['set', 'nowhere', 'a', 'x'],
      ['get', 'nowhere', 'a'],
      ['history', 'nowhere'],
      ['schema', 'list', 'nowhere'],
    ];
    await Promise.all(commands.map((args) => refused(args, /"nowhere".*keyfall namespace create/)));
    expect((await json('namespace', 'list')).map(({ name }) => name)).not.toContain('nowhere');
  });
});

describe('reads', () => {
  const ENTRIES = [
    ['greeting', '*', 'Hello', { description: 'On the start page' }],
    ['greeting', 'de', 'Hallo'],
    ['greeting', 'de', 'Moin', { changeSet: 'north' }],
    ['limits/seats', 'en|*|acme', { max: 5 }],
  ];

  test('get prints the winner, and exits with 1 without one', async (context) => {
    const { ns } = await namespaceWith(context, ENTRIES);
    expect(
      await Promise.all([
        run('get', ns, 'greeting', 'language='),
        run('get', ns, 'greeting', 'language=DE', 'country=AT'),
        run('get', ns, 'greeting', '--change-set', 'other', 'north', 'language=de'),
        run('get', ns, 'limits/seats', 'language=en', 'partner=acme'),
        run('get', ns, 'limits/seats', '--query', '|UK|acme'),
      ]),
    ).toEqual(['Hello\n', 'Hallo\n', 'Moin\n', '{"max":5}\n', '{"max":5}\n']);
    expect(await json('get', ns, 'greeting', 'language=de')).toEqual({
      key: 'greeting',
      pattern: 'de',
      value: 'Hallo',
      version: expect.any(String),
    });
    expect(await agent.cli('get', ns, 'limits/seats')).toMatchObject({ code: 1, stdout: '' });
  });

  test('explain shows each entry with its fate', async (context) => {
    const { ns } = await namespaceWith(context, ENTRIES);
    expect(cells(await run('explain', ns, 'greeting', 'language=de')).slice(-3)).toEqual([
      ['wins', 'de', '"Hallo"'],
      ['outranked', '*', '"Hello"', 'a better match has a language, where this has *'],
      ['inactive', 'de', 'north', '"Moin"', 'the change set "north" is not active'],
    ]);
    expect(await json('explain', ns, 'limits/seats')).toMatchObject({ losers: [{ reason: 'mismatch' }] });
  });

  test('list narrows by glob and by domain, and shows descriptions', async (context) => {
    const { ns } = await namespaceWith(context, [...ENTRIES, ['x=y', 'de', 1]]);
    expect(await run('list', ns, 'language=fr')).toBe(
      'KEY       PATTERN  VALUE    DESCRIPTION\ngreeting  *        "Hello"  On the start page\n',
    );
    expect(await json('list', ns, 'limits/*')).toMatchObject([{ key: 'limits/seats', value: { max: 5 } }]);
    expect(await json('list', ns, 'x=y')).toMatchObject([{ key: 'x=y' }]);
    expect(await json('list', ns)).toHaveLength(5);
  });

  test('control characters are escaped, except in the value that get hands to a script', async (context) => {
    const text = 'a\u001b[2J\u009b\u202e\nb';
    const { ns } = await namespaceWith(context, [[text, '*', text, { description: text, message: text }]]);
    const shown = await Promise.all([
      run('list', ns),
      run('history', ns),
      run('explain', ns, text),
      run('list', ns, '--json'),
    ]);
    for (const output of shown) {
      expect(output).toContain('a\\u001b[2J\\u009b\\u202e\\nb');
      expect(output).not.toMatch(/[^\n -~]/);
    }
    expect(JSON.parse(shown[3])[0].value).toBe(text);
    expect(await run('get', ns, text)).toBe(`${text}\n`);
  });

  test('long output arrives whole, and a reader may leave early', async (context) => {
    const entries = Array.from({ length: 3000 }, (_, index) => [`key${index}`, '*', 'x'.repeat(200)]);
    const { ns } = await namespaceWith(context, entries);
    expect(await json('list', ns)).toHaveLength(3000);
    const { child, ended } = startNode([CLI, 'list', ns, '--json'], { env: agent.env });
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('delete', () => {
  const ENTRIES = [
    ['a*', '*', 1],
    ['a*', 'de', 2],
    ['a/x', '*', 3],
    ['a/x', 'de', 4],
    ['b', 'de', 5],
  ];

  test.for([
    [['a*'], 1, [2, 3, 4, 5]],
    [['a*', 'language=DE'], 1, [1, 3, 4, 5]],
    [['a*', '--all-patterns'], 2, [3, 4, 5]],
    [['--glob', 'a/*'], 2, [1, 2, 5]],
    [['--glob', 'a*', '--pattern', 'de|*'], 2, [1, 3, 5]],
    [['--glob', '*', 'language=de'], 3, [1, 3]],
  ])('%j removes what it announces, and only with --yes', async ([args, announced, left], context) => {
    const { ns, stored } = await namespaceWith(context, ENTRIES);
    await refused(['delete', ns, ...args], new RegExp(`would delete ${announced} entr.*--yes`));
    expect(await stored()).toEqual(ENTRIES);
    expect(await run('delete', ns, ...args, '--yes')).toContain(`Deleted ${announced} entr`);
    expect((await stored()).map(([, , value]) => value)).toEqual(left);
  });

  test('a missing entry is no error, unless a version was expected', async (context) => {
    const { ns, sdk, stored } = await namespaceWith(context, ENTRIES);
    expect(await run('delete', ns, 'b')).toContain('Nothing to delete');
    await refused(['delete', ns, 'b', '--if-version', sdk.getEntry('a/x').version], /does not exist/, 4);
    await refused(['delete', ns, 'a/x', '--if-version', '1-0', '--yes'], /has changed/, 4);
    expect(await stored()).toEqual(ENTRIES);
  });
});

test('history records who and why, and rollback undoes a key or a namespace', async (context) => {
  const { ns, sdk, stored } = await namespaceWith(context, [['a', '*', 'old']]);
  const to = ['--to', String(sdk.revision)];
  await run('set', ns, 'a', 'new', '--actor', 'deploy', '--message', 'Try it');
  await run('set', ns, 'b', 'added');
  expect(await json('history', ns, '--limit', '2')).toMatchObject([
    { key: 'b', action: 'create', actor: userInfo().username },
    { key: 'a', action: 'update', actor: 'deploy', message: 'Try it', oldValue: 'old', newValue: 'new' },
  ]);
  expect(cells(await run('history', ns, 'a'))[1].slice(2)).toEqual([
    'deploy',
    'update',
    'a',
    '*',
    '"old"',
    '"new"',
    'Try it',
  ]);

  expect(cells(await run('rollback', ns, ...to, '--dry-run')).slice(2)).toEqual([
    ['update', 'a', '*', '"new"', '"old"'],
    ['delete', 'b', '*', '"added"'],
  ]);
  await refused(['rollback', ns, ...to], /0 to create, 1 to update, 1 to delete.*--yes/);
  await run('rollback', ns, 'a', ...to, '--yes');
  expect(await stored()).toEqual([
    ['a', '*', 'old'],
    ['b', '*', 'added'],
  ]);
  expect(await json('rollback', ns, ...to, '--yes', '--message', 'Undo')).toMatchObject({ changed: 1 });
  expect(await stored()).toEqual([['a', '*', 'old']]);
  expect(await sdk.history('b', { limit: 1 })).toMatchObject([{ action: 'delete', message: 'Undo' }]);
  await refused(['rollback', ns, '--to', '999999', '--yes'], /cannot go to 999999/, 4);
});

test('a change set is listed, compared, and then published or discarded', async (context) => {
  const { ns, sdk, stored } = await namespaceWith(context, [
    ['a', '*', null],
    ['b', 'de', 'fresh', { changeSet: 'spring' }],
    ['c', '*', 'idea', { changeSet: 'draft' }],
  ]);
  await run('set', ns, 'a', 'staged', '--change-set', 'spring');
  expect(await run('changeset', 'list', ns)).toBe('NAME    ENTRIES\ndraft   1\nspring  2\n');
  expect(await json('changeset', 'diff', ns, 'spring')).toEqual([
    { action: 'update', key: 'a', pattern: '*', live: null, staged: 'staged' },
    { action: 'create', key: 'b', pattern: 'de', staged: 'fresh' },
  ]);
  await sdk.set('a', 'meanwhile');
  await refused(['changeset', 'publish', ns, 'spring'], /changed after it was staged/, 4);
  await refused(['changeset', 'publish', ns, 'sprnig'], /no change set "sprnig"/);
  await run('changeset', 'publish', ns, 'spring', '--force', '--actor', 'deploy', '--message', 'Launch');
  expect(await sdk.history('b', { limit: 1 })).toMatchObject([
    { action: 'create', newValue: 'fresh', actor: 'deploy', message: 'Launch' },
  ]);
  await sdk.set('a', 'edited', { changeSet: 'autumn' });
  await sdk.set('a', 'meanwhile');
  await run('set', ns, 'a', 'staged', '--change-set', 'autumn');
  await refused(['changeset', 'publish', ns, 'autumn'], /changed after it was staged/, 4);
  await run('set', ns, 'a', 'staged', '--change-set', 'autumn', '--rebase');
  await run('changeset', 'publish', ns, 'autumn');
  await refused(['changeset', 'discard', ns, 'draft'], /discard 1 entry.*--yes/);
  await run('changeset', 'discard', ns, 'draft', '--yes');
  expect(await stored()).toEqual([
    ['a', '*', 'staged'],
    ['b', 'de', 'fresh'],
  ]);
});

test('watch prints a line for each entry under its glob, until it is interrupted', async (context) => {
  const { ns, sdk } = await namespaceWith(context);
  const watchers = [[], ['--json']].map((more) =>
    startNode([CLI, 'watch', ns, 'a/*', ...more], { env: agent.env }),
  );
  context.onTestFinished(() => {
    for (const { child } of watchers) child.kill('SIGKILL');
  });
  for (const { output } of watchers) await expect.poll(() => output.stderr).toContain('Watching');
  const { revision } = await sdk.put({ 'a/x': 1, b: 2 });
  await sdk.set('a/x', 3);
  await sdk.delete('a/x');
  for (const { printed, child } of watchers) await printed('delete').then(() => child.kill('SIGINT'));
  const [plain, lines] = await Promise.all(watchers.map(({ ended }) => ended));
  expect(plain).toMatchObject({
    code: 0,
    stdout: `${revision}  create  a/x  *  1\n${revision + 1}  update  a/x  *  1 -> 3\n${revision + 2}  delete  a/x  *  3\n`,
  });
  expect(lines.stdout.trimEnd().split('\n').map(JSON.parse)).toMatchObject([
    { revision, action: 'create', key: 'a/x', value: 1 },
    { action: 'update', value: 3, previous: 1 },
    { action: 'delete', previous: 3 },
  ]);
});

test('a schema, inline or from a file, guards writes until it is removed', async (context) => {
  const { ns } = await namespaceWith(context, [['name', '*', 5]]);
  const file = join(agent.dataDir, 'schema.json');
  writeFileSync(file, '{"type":"string"}');
  await run('schema', 'set', ns, 'timeouts/*', '{"type":"integer"}');
  await refused(['schema', 'set', ns, 'name', file], /--force/, 4);
  await refused(['schema', 'set', ns, 'name', `${file}x`], /does not exist/);
  await run('schema', 'set', ns, 'name', file, '--force');
  expect(await json('schema', 'list', ns)).toEqual({
    'timeouts/*': { type: 'integer' },
    name: { type: 'string' },
  });
  await refused(['set', ns, 'timeouts/a', '1.5'], /integer/, 4);
  await refused(['schema', 'remove', ns, 'timeouts/*'], /--yes/);
  await run('schema', 'remove', ns, 'timeouts/*', '--yes');
  await run('set', ns, 'timeouts/a', '1.5');
});

test('retention asks before it shortens the history', async () => {
  const { days, changes, bytes } = await json('retention');
  expect(await json('retention', '--days', String(days + 1))).toEqual({ days: days + 1, changes, bytes });
  await refused(['retention', '--bytes', '1GiB'], /remove the history.*1 GiB.*--yes/);
  await refused(['retention', '--bytes', '5 gigs'], /size such as/);
  await refused(['retention', '--changes', '100000'], /remove the history.*--yes/);
  expect(await run('retention', '--days', '30', '--changes', '100000', '--bytes', '1.5GB', '--yes')).toBe(
    'History is kept for up to 30 days, 100,000 changes or 1,500 MB.\n',
  );
});

test('status shows the revision, the namespaces and the clients', async (context) => {
  const { ns, sdk } = await namespaceWith(context, [['a', '*', 1]]);
  expect(await json('status')).toMatchObject({
    status: 'live',
    revision: sdk.revision,
    lagMs: expect.any(Number),
  });
  const text = await run('status');
  expect(text).toMatch(/^Status: +live\nRevision: +\d+\nLag: +\d+ ms\n/);
  expect(cells(text)).toContainEqual([ns, '1', '1']);
  expect(cells(text)).toContainEqual([expect.any(String), String(process.pid), ns, '0 bytes']);
});

test('commands give the same answers when their key or change set is too large for an excerpt', async (context) => {
  const partners = Array.from({ length: 5001 }, (_, index) => `*|*|p${index}`);
  const { ns } = await namespaceWith(context, [
    ['narrow', 'de', 'live'],
    ['narrow', 'de', 'staged', { changeSet: 'small' }],
    ...partners.map((pattern) => ['wide', pattern, pattern]),
    ...partners.slice(0, 2501).map((pattern) => ['wide', pattern, 'staged', { changeSet: 'large' }]),
  ]);
  expect(await run('get', ns, 'wide', 'partner=p5000')).toBe('*|*|p5000\n');
  expect((await json('list', ns, 'narrow')).map(({ value }) => value)).toEqual(['live', 'staged']);
  expect(await json('list', ns, 'wide')).toHaveLength(5001 + 2501);
  expect(await json('changeset', 'diff', ns, 'small')).toMatchObject([{ live: 'live', staged: 'staged' }]);
  expect(await json('changeset', 'diff', ns, 'large')).toHaveLength(2501);
  expect(await run('delete', ns, 'wide', '--all-patterns', '--yes')).toContain('Deleted 7,502 entries');
  expect(await run('get', ns, 'narrow', 'language=de')).toBe('live\n');
});

test("a namespace's history pages through a large revision, and past another namespace's", async (context) => {
  const keys = Array.from({ length: 1500 }, (_, index) => `k${index}`);
  const { ns, sdk } = await namespaceWith(
    context,
    keys.map((key) => [key, '*', 1]),
  );
  await namespaceWith(context, [['other', '*', 1]]);
  await sdk.set('last', 1);
  const records = await json('history', ns, '--limit', '2000');
  expect(records.map(({ key }) => key)).toEqual(['last', ...keys.toReversed()]);
});
