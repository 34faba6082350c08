import { equal } from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startAgent, temporaryFolder } from '../../../../test/support/agent.ts';
import { makeProject, typeCheck } from '../../../../test/support/typescript.ts';
import type { Contender, Suite } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';

const KEYS = 20_000;
const CALLS = 500;
const UNTYPED = 'without types';

const keyAt = (index: number): string => `area${index % 200}.message${index}`;
/** One text in four has placeholders. */
const needsValues = (index: number): boolean => index % 4 === 0;

async function generateTypes(): Promise<string> {
  const agent = await startAgent();
  try {
    const texts = Array.from({ length: KEYS }, (_, index) => [
      keyAt(index),
      needsValues(index) ? '{name} has {count, number}' : 'Plain',
    ]);
    const file = join(agent.dataDir, 'en.json');
    writeFileSync(file, JSON.stringify(Object.fromEntries(texts)));
    equal((await agent.cli('import', 'texts', file, '--source-language', 'en')).code, 0);
    return (await agent.cli('types', 'texts')).stdout;
  } finally {
    await agent.destroy();
  }
}

function checking(isTyped: boolean): Contender {
  return async () => {
    const folder = temporaryFolder();
    makeProject(folder);
    if (isTyped) writeFileSync(join(folder, 'texts.d.ts'), await generateTypes());
    const calls = Array.from({ length: CALLS }, (_, call) => call * 39).map(
      (index) =>
        `texts.get('${keyAt(index)}', { language: 'de' }); t('${keyAt(index)}'${needsValues(index) ? ", { name: 'A', count: 1 }" : ''});`,
    );
    const program = [
      "import { connect } from '@keyfall/sdk';",
      "import { createTranslator } from '@keyfall/sdk/i18n';",
      `const texts = await connect${isTyped ? "<import('./texts.js').Texts>" : ''}({ namespace: 'texts' });`,
      "const t = createTranslator(texts).for('de');",
      ...calls,
    ];
    writeFileSync(join(folder, 'program.ts'), program.join('\n'));
    return {
      measure: () => timeEach(1, async (timed) => equal(await timed(() => typeCheck(folder)), '')),
      close: async () => rmSync(folder, { recursive: true }),
    };
  };
}

export const types: Suite = {
  name: 'types',
  title: 'Type-checking a program of 1,000 calls, with the types of 20,000 keys',
  cases: [
    {
      name: 'tsc',
      unit: 'ms',
      contenders: { 'with types': checking(true), [UNTYPED]: checking(false) },
      targets: { 'with types': { beside: [UNTYPED], timesAsLong: 2 } },
    },
  ],
};
