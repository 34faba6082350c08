// The whole path with a real catalog: files, import, Postgres, agent, a service's memory, and a live edit.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startAgent, startScript } from './support/agent.ts';
import { createDatabase, hasPostgres, psql } from './support/postgres.ts';

const CATALOGS = process.env.KEYFALL_CATALOGS;

/** Answers each line of `{ keys, contexts }` with a line of values, by context and then by key. */
const SERVICE = `
  import { createInterface } from 'node:readline';
  import { connect } from '@keyfall/sdk';
  const texts = await connect({ namespace: 'texts' });
  for await (const line of createInterface({ input: process.stdin })) {
    const { keys, contexts } = JSON.parse(line);
    console.log(JSON.stringify(contexts.map((context) => keys.map((key) => texts.get(key, null, context)))));
  }`;

/** Each context, with the file that answers for it before English does. */
const READERS = [
  ...['ar', 'cs', 'de', 'en', 'es', 'fr', 'he', 'ja', 'pl', 'ru', 'sl'].map((language) => [
    { language },
    language,
  ]),
  [{ language: 'nb', country: 'NO' }, 'nb_NO'],
  [{ language: 'pt', country: 'BR' }, 'pt_BR'],
  [{ language: 'PT', country: 'pt' }, 'pt_PT'],
  [{ language: 'zh-Hans' }, 'zh_Hans'],
  [{ language: 'zh-Hant', country: 'TW' }, 'zh_Hant'],
  [{ language: 'de', country: 'CH' }, 'de'],
  [{ language: 'pt' }, 'en'],
  [{}, 'en'],
];

test.skipIf(!CATALOGS || !hasPostgres)(
  'a service reads an imported catalog, and sees an edit from psql',
  async () => {
    const folder = join(CATALOGS, 'overseerr/src/i18n/locale');
    const files = Object.fromEntries(
      readdirSync(folder).map((name) => [
        name.replace('.json', ''),
        JSON.parse(readFileSync(join(folder, name), 'utf8')),
      ]),
    );
    expect(new Set(READERS.map(([, file]) => file))).toEqual(new Set(Object.keys(files)));
    const url = await createDatabase();
    const agent = await startAgent({ url });
    onTestFinished(() => agent.destroy());
    expect(await agent.cli('import', 'texts', folder, '--source-language', 'en')).toMatchObject({
      code: 0,
      stderr: '',
    });

    const service = startScript(SERVICE, agent.env);
    onTestFinished(() => service.child.kill());
    const ask = async (keys, contexts) => {
      service.output.stdout = '';
      service.child.stdin.write(`${JSON.stringify({ keys, contexts })}\n`);
      await service.printed('\n');
      return JSON.parse(service.output.stdout);
    };

    const keys = [...new Set(Object.values(files).flatMap(Object.keys))];
    expect(keys.length).toBeGreaterThan(1000);
    const answers = await ask(
      keys,
      READERS.map(([context]) => context),
    );
    for (const [index, [context, file]] of READERS.entries()) {
      const expected = keys.map((key) => files[file][key] || files.en[key] || null);
      expect(answers[index], JSON.stringify(context)).toEqual(expected);
    }

    const key = 'i18n.cancel';
    await psql(url, `SELECT keyfall.set('texts', '${key}', '"Lieber nicht"', 'de|CH')`);
    await expect
      .poll(() => ask([key], [{ language: 'de', country: 'CH' }, { language: 'de' }]))
      .toEqual([['Lieber nicht'], [files.de[key]]]);
  },
);
