import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from './support/agent.ts';
import { makeProject, typeCheck } from './support/typescript.ts';

test("IGNORE is a domain value to the compiler, also the other module format's, and no other symbol is", async () => {
  const folder = temporaryFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  makeProject(folder);
  writeFileSync(join(folder, 'required.cts'), "export { IGNORE } from '@keyfall/sdk';");
  writeFileSync(
    join(folder, 'main.ts'),
    `import { type DomainResolver, IGNORE, inMemory, MapBackedDomainResolver } from '@keyfall/sdk';
    import { IGNORE as REQUIRED } from './required.cjs';

    const settings = inMemory<{ domain: 'tenant'; values: { limit: number }; messages: {} }>({ domains: ['tenant'] });
    const context = { tenant: IGNORE };
    settings.get('limit', context);
    settings.view({ tenant: REQUIRED });
    new MapBackedDomainResolver().set('tenant', REQUIRED);
    const own: DomainResolver = { getDomainValue: (name) => process.env[name] ?? IGNORE };
    // @ts-expect-error
    settings.get('limit', { tenant: Symbol() });
    // @ts-expect-error
    await settings.set('limit', 1, { pattern: { tenant: IGNORE } });`,
  );
  expect(await typeCheck(folder)).toBe('');
});
