import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/agent.ts';
import { manifestOf, run, tarballOf } from './project.ts';

const [root, sdk, agent] = ['.', 'packages/sdk', 'packages/agent'].map(manifestOf);

test("the root package has the SDK's entry points and peers", () => {
  for (const field of [
    'main',
    'types',
    'typesVersions',
    'exports',
    'peerDependencies',
    'peerDependenciesMeta',
  ])
    expect(JSON.stringify(root[field]), field).toBe(
      JSON.stringify(sdk[field])?.replaceAll('./dist/', './packages/sdk/dist/'),
    );
});

test('the root package has the dependencies of the agent, and the agent those of the SDK that it bundles', () => {
  expect(root.dependencies).toEqual(agent.dependencies);
  expect(agent.dependencies).toMatchObject(sdk.dependencies);
});

test.for(['sdk', 'agent'])('the %s package has the version, engines and licence of the root', (name) => {
  expect(manifestOf(`packages/${name}`)).toMatchObject({ version: root.version, engines: root.engines });
  expect(readFileSync(join(ROOT, 'packages', name, 'LICENSE'))).toEqual(readFileSync(join(ROOT, 'LICENSE')));
});

test.for([tarballOf('sdk'), tarballOf('agent'), '.'])('publint passes %s', async (target) => {
  const args = ['run', target, '--strict', '--pack', 'npm'];
  await expect(run(ROOT, 'node_modules/.bin/publint', args)).resolves.toContain('Linting');
});

// The agent is a command, and has no types.
test.for([[tarballOf('sdk')], ['--pack']])('Are the Types Wrong passes %s', async (args) => {
  expect(await run(ROOT, 'node_modules/.bin/attw', args)).toContain('No problems found');
});
