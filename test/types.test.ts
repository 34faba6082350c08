import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/agent.ts';
import { agentForTest, openService } from './support/clients.ts';
import { createDatabase, hasPostgres } from './support/postgres.ts';
import { makeProject, typeCheck } from './support/typescript.ts';

test('generated types accept right calls and refuse wrong ones', async () => {
  const agent = await agentForTest(hasPostgres ? { url: await createDatabase() } : {}).start();
  const write = (name, text) => writeFileSync(join(agent.dataDir, name), text);
  const generate = async (namespace, file) => write(file, (await agent.cli('types', namespace)).stdout);
  const importAs = async (namespace, texts) => {
    write('en.json', JSON.stringify(texts));
    await agent.cli('import', namespace, join(agent.dataDir, 'en.json'), '--source-language', 'en');
  };
  await importAs('texts', {
    title: 'Seats',
    left: '{count, plural, other {#}} {name}',
    rich: '<b>x</b>',
    due: '{day, date}',
  });
  await importAs('old-app', {
    item_one: '{{count}} item',
    item_other: '{{count}} of {{user.name}}',
    step_one: 'Hi {{name}}',
    reason: 'Why',
    reason_other: 'Other: {{text}}',
  });
  const settings = await openService(agent, { namespace: 'settings', domains: ['tenant'], create: true });
  await settings.put({ limit: 1, retry: { delays: [1], note: null }, '"}; evil(); /*\n\u2028': true });
  await settings.set('limit', 'none', { pattern: 'acme' });
  await Promise.all([
    generate('texts', 'texts.ts'),
    generate('old-app', 'old.ts'),
    generate('settings', 'settings.ts'),
  ]);

  makeProject(agent.dataDir);
  write('documented.ts', /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/types.md'), 'utf8'))[1]);
  write(
    'more.ts',
    `import { connect, inMemory, MapBackedDomainResolver } from '@keyfall/sdk';
    import { createTranslator } from '@keyfall/sdk/i18n';
    import type { OldApp } from './old.js';
    import type { Settings } from './settings.js';
    import type { Texts } from './texts.js';

    const settings = inMemory<Settings>({ domains: ['tenant'] });
    const limit: number | string = settings.view(new MapBackedDomainResolver()).get('limit', 5);
    await settings.update('retry', (old = { delays: [], note: null }) => (old.delays.push(2), old), { pattern: { tenant: limit } });
    settings.getOrDefine('new', 1, {});
    // @ts-expect-error
    settings.getOrDefine('new', 1, { tennant: 'a' });
    // @ts-expect-error
    await settings.deleteAll('*', { pattern: { tennant: 'a' } });
    // @ts-expect-error
    const onlyNumber: number = settings.get('limit', 5, {});
    // @ts-expect-error
    await settings.put({ limt: 1 });
    // @ts-expect-error
    await settings.delete('limit', { pattern: { tennant: 'a' } });

    const t = createTranslator(await connect<Texts>({ namespace: 'texts' })).for('de', { country: 'AT' });
    interface Booking { count: number; name: string; id: number }
    declare const booking: Booking;
    t('title'), t('rich'), t('left', booking), t('due', { day: new Date(), more: 1 });
    // @ts-expect-error
    t('left');
    // @ts-expect-error
    t('left', { count: 1, name: undefined });
    // @ts-expect-error
    t('due', { day: 'today' });
    // @ts-expect-error
    t('nope');

    const old = createTranslator(await connect<OldApp>({ namespace: 'old-app' })).for('de');
    old('item', { count: 1, user: { name: 'A' } });
    // @ts-expect-error
    old('item', { user: {} });
    old('reason'), old('step_one', { name: 'A' });
    // @ts-expect-error
    old('step_one');
    createTranslator(await connect({ namespace: 'any' })).for('de')('whatever', { a: 1 });`,
  );
  expect(await typeCheck(agent.dataDir)).toBe('');
  write(
    'more.ts',
    "import type { Texts } from './texts.js'; export const key: keyof Texts['values'] = 'nope';",
  );
  expect(await typeCheck(agent.dataDir)).toContain('"nope"');
});
