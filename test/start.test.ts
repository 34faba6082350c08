import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, startNode, temporaryFolder } from './support/agent.ts';

test('the example resolves, shows live changes, takes its own advice and stops cleanly', async () => {
  const dataDir = temporaryFolder();
  const example = startNode(['examples/start.js', dataDir], {
    env: { KEYFALL_DATABASE_URL: 'not for the example' },
  });
  onTestFinished(async () => {
    example.child.kill();
    await example.ended;
    rmSync(dataDir, { recursive: true });
  });
  await example.printed('Ctrl-C');
  await example.printed('live: created departure');
  expect(example.output.stdout).toContain('"Billett kaufen" from de|ch');
  expect(example.output.stdout).toContain('"Take a bicycle along" from *');

  const advice = [...example.output.stdout.matchAll(/npx keyfall (.+)/g)].map(([, line]) => line.split(' '));
  expect(advice).toHaveLength(3);
  for (const args of advice) {
    expect(await runCli(args, { env: { KEYFALL_DATA_DIR: dataDir } })).toMatchObject({ code: 0, stderr: '' });
  }
  await example.printed('live: created greeting under de|ch: "Grüezi"');

  const [, origin, token] = /(http:\S+)\/console#token=(\S+)/.exec(example.output.stdout);
  expect(await (await fetch(`${origin}/console`)).text()).toContain('<title>Keyfall</title>');
  const found = await fetch(`${origin}/v1/namespaces/texts/keys?search=grüezi`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(await found.json()).toMatchObject({ total: 1, keys: [{ key: 'greeting' }] });

  example.child.kill('SIGINT');
  expect(await example.ended).toMatchObject({ code: 0, stderr: '' });
  expect(existsSync(join(dataDir, 'agent.sock'))).toBe(false);
});
