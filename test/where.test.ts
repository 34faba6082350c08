// The commands that select every entry which names a domain's value.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startAgent, type TestAgent } from './support/agent.ts';
import { openService } from './support/clients.ts';
import { databaseIfAny } from './support/postgres.ts';
import { contentsOf, newProject } from './support/project.ts';

let agent: TestAgent;
let count = 0;
beforeAll(async () => {
  agent = await startAgent({ url: await databaseIfAny() });
});
afterAll(() => agent.destroy());

async function namespaceWith(domains, patterns) {
  const service = await openService(agent, { namespace: `space${++count}`, domains, create: true });
  await service.batch(patterns.map((pattern) => ({ op: 'set', key: 'k', pattern, value: pattern })));
  return service;
}

const withTenants = () =>
  namespaceWith(['env', 'tenant'], ['*', 'production', '*|acme', 'production|acme', '*|other']);
const patternsOf = async (...args) =>
  JSON.parse((await agent.cli(...args, '--json')).stdout).map(({ pattern }) => pattern);

test('list leaves the domains open that are not named, and --where wants the value named', async () => {
  const { namespace } = await withTenants();
  expect(await patternsOf('list', namespace, '*', 'tenant=acme')).toEqual([
    '*',
    '*|acme',
    'production',
    'production|acme',
  ]);
  expect(await patternsOf('list', namespace, '--where', 'tenant=acme')).toEqual([
    '*|acme',
    'production|acme',
  ]);
  expect(await patternsOf('list', namespace, '--where', 'tenant=acme', '--where', 'env=production')).toEqual([
    'production|acme',
  ]);
});

test('delete says what it left, --where removes that, and history follows the value', async () => {
  const service = await withTenants();
  const { namespace } = service;
  expect(await agent.cli('delete', namespace, '--glob', '*', 'tenant=acme', '--yes')).toMatchObject({
    stdout: expect.stringContaining('Deleted 1 entry'),
    stderr: expect.stringMatching(/Left 1 entry .*"production\|acme".*--where tenant=acme/),
  });
  expect(await agent.cli('delete', namespace, '--where', 'tenant=acme', '--yes')).toMatchObject({
    stdout: expect.stringContaining('Deleted 1 entry under "*" with tenant=acme'),
    stderr: '',
  });
  expect(await patternsOf('list', namespace)).toEqual(['*', '*|other', 'production']);
  expect((await patternsOf('history', namespace, '--where', 'tenant=acme')).slice(0, 2)).toEqual([
    'production|acme',
    '*|acme',
  ]);
  expect((await service.history('k', { where: { env: 'production' } })).map(({ action }) => action)).toEqual([
    'delete',
    'create',
    'create',
  ]);
});

test('delete with a key touches no other key, also if it ends in a star', async () => {
  const service = await withTenants();
  await service.put({ 'k*': 1, k2: 2 }, { pattern: 'test|acme' });
  for (const key of ['k*', 'k'])
    await agent.cli('delete', service.namespace, key, '--where', 'tenant=acme', '--yes');
  await service.sync();
  expect(service.fetch('*', undefined, { where: { tenant: 'acme' } }).map(({ key }) => key)).toEqual(['k2']);
});

test.for([
  ['--where tenant=', /empty value/],
  ['--where tennant=acme', /not a domain/],
  ['--where acme', /domain=value/],
  ['--where tenant=acme env=production', /--where before each/],
  ['--where tenant=acme --pattern production', /cannot be used with/],
])('delete %s is refused', async ([words, message]) => {
  const { namespace } = await withTenants();
  expect(await agent.cli('delete', namespace, ...words.split(' '), '--yes')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test('export gives each pattern a folder, from which an import brings all of them back', async () => {
  const domains = [
    { name: 'language', ignoreCase: true },
    { name: 'country', ignoreCase: true },
    'env',
    'tenant',
  ];
  const named = [
    '*|*|*|acme',
    'de|*|*|acme',
    'de|at|*|acme',
    '*|*|../up|acme',
    '*|*|Test|acme',
    '*|*|test|acme',
    '*|ch|*|acme',
  ];
  const source = await namespaceWith(domains, [...named, '*', 'de|*|*|other']);
  await source.set('k', 'staged', { pattern: '*|*|draft|acme', changeSet: 'set' });
  const project = newProject(agent);
  const { stdout, stderr } = await project.cli(
    'export',
    source.namespace,
    'out',
    '--where',
    'tenant=acme',
    '--json',
  );
  expect(stderr).toContain('Left out 1 entry in change sets');
  expect(readdirSync(join(project.cwd, 'out')).sort()).toEqual([
    'country=ch,tenant=acme',
    'env=..%2Fup,tenant=acme',
    'env=Test,tenant=acme',
    'env=test,tenant=acme,2',
    'tenant=acme',
  ]);
  const copy = await namespaceWith(domains, []);
  for (const { folder, options } of JSON.parse(stdout).imports)
    expect(await project.cli('import', copy.namespace, folder, ...options), folder).toMatchObject({
      code: 0,
    });
  await copy.sync();
  const whole = Object.fromEntries(named.map((pattern) => [`k ${pattern}`, pattern]));
  expect(contentsOf(copy)).toEqual(whole);

  // The same options bring back what was deleted after an import.
  await copy.deleteAll('*', { where: { tenant: 'acme' } });
  for (const { folder, options } of JSON.parse(stdout).imports)
    await project.cli('import', copy.namespace, folder, ...options);
  await copy.sync();
  expect(contentsOf(copy)).toEqual(whole);

  await source.delete('k', { pattern: 'de|at|*|acme' });
  const again = await project.cli('export', source.namespace, 'out', '--where', 'tenant=acme', '--yes');
  expect(again.stderr).toMatch(/would also read 1 file .* such as out\/tenant=acme\/de.at/i);
});
