// What a rollback restores besides values: conflicts of staged entries, and a namespace's settings.
import { createTranslator } from '@keyfall/sdk/i18n';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { STORES, startAgent, type TestAgent } from './support/agent.ts';
import { callAgent, failure, openService, writeThrough } from './support/clients.ts';
import { newProject } from './support/project.ts';

describe.for(STORES)('a rollback on $store', ({ isAvailable, options }) => {
  describe.skipIf(!isAvailable)('brings back', () => {
    let agent: TestAgent;
    beforeAll(async () => {
      agent = await startAgent(await options());
    });
    afterAll(() => agent?.destroy());

    async function rollBack(service, revision, key?) {
      await writeThrough(agent, 'rollback', { namespace: service.namespace, revision, key });
      await service.sync();
    }

    test.for([
      ['changed', (service) => service.set('k', 'newer')],
      ['deleted', (service) => service.delete('k')],
    ])('a discarded draft with its conflict, if the live entry was %s', async ([, interfere]) => {
      const service = await openService(agent);
      await service.set('k', 'live');
      await service.set('k', 'draft', { changeSet: 'set' });
      const { revision } = await interfere(service);
      for (const [key, meanwhile] of [[undefined], ['k'], [undefined, 'later']]) {
        await service.deleteChangeSet('set');
        if (meanwhile) await service.set('k', meanwhile);
        await rollBack(service, revision, key);
        await expect(service.publishChangeSet('set')).rejects.toMatchObject(failure('VERSION_CONFLICT'));
      }
      const preview = () =>
        callAgent(agent, 'previewRollback', { namespace: service.namespace, revision, limit: 9 });
      for (const value of ['accepted', 'draft']) {
        await service.set('k', value, { changeSet: 'set', rebase: true });
        expect((await preview()).changes).toMatchObject([{ action: 'update', changeSet: 'set' }]);
        await rollBack(service, revision);
        await expect(service.publishChangeSet('set')).rejects.toMatchObject(failure('VERSION_CONFLICT'));
        expect((await preview()).changes).toEqual([]);
      }
    });

    test('a published or discarded draft that had no conflict, ready to publish', async () => {
      const service = await openService(agent);
      await service.set('k', 'live');
      const { revision } = await service.put({ k: 'draft', fresh: 'draft' }, { changeSet: 'set' });
      for (const end of ['deleteChangeSet', 'publishChangeSet']) {
        await service[end]('set');
        await rollBack(service, revision);
        expect(service.get('k')).toBe('live');
      }
      await service.publishChangeSet('set');
      expect([...service.view().all().values()]).toEqual(['draft', 'draft']);
    });

    test('the locales from before a stray import, which the next import leaves so', async () => {
      const project = newProject(agent, {
        'locales/en.json': { hello: 'Hello' },
        'locales/pl.json': { hello: 'Cześć' },
      });
      await project.cli('import', 'texts', 'locales', '--source-language', 'en');
      const service = await openService(agent, { namespace: 'texts' });
      const { revision } = service;
      const translator = createTranslator(service);
      const greeting = () => service.sync().then(() => translator.for('uk,pl')('hello'));
      project.write({ 'locales/uk.json': { hello: 'Привіт' } });
      await project.cli('import', 'texts', 'locales', '--syntax', 'i18next');
      expect(await greeting()).toBe('Привіт');

      const { stdout } = await project.cli('history', 'texts', '--limit', '3');
      expect(stdout).toMatch(/update +locales +\+\["uk"\]/);
      expect(stdout).toMatch(/update +syntaxes +-{"":"icu"} +\+{"":"i18next"}/);
      const undone = await project.cli('rollback', 'texts', '--to', String(revision), '--yes');
      expect(undone.stdout).toContain('Rolled back 1 entry and 2 settings');
      expect(await greeting()).toBe('Cześć');
      expect((await project.cli('import', 'texts', 'locales')).stdout).toContain('1 kept');
      expect(await greeting()).toBe('Cześć');
    });

    test('parents, but only for the whole namespace, and keeps the domains added since', async () => {
      const service = await openService(agent);
      const { namespace } = service;
      await service.set('k', 'group', { pattern: { tenant: 'group' } });
      const { revision } = await service.setParents('tenant', { acme: 'group', kept: 'group' });
      await service.editParents('tenant', { acme: 'other', added: 'group' }, { message: 'Regroup' });
      await service.editParents('tenant', { acme: null });
      await service.addDomains([{ name: 'plan', parents: { pro: 'paid' } }]);

      const records = [];
      for (let page = { next: undefined }; records.length < 4; records.push(...page.records))
        page = await callAgent(agent, 'history', { namespace, limit: 1, before: page.next });
      const parent = { setting: 'parents', key: '', pattern: '' };
      expect(records).toMatchObject([
        { ...parent, action: 'create', domain: 'plan', child: 'pro', newValue: 'paid' },
        { ...parent, action: 'delete', domain: 'tenant', child: 'acme', oldValue: 'other' },
        {
          ...parent,
          action: 'update',
          child: 'acme',
          oldValue: 'group',
          newValue: 'other',
          message: 'Regroup',
        },
        { ...parent, action: 'create', child: 'added' },
      ]);
      expect(await service.history('k')).toHaveLength(1);
      expect(await callAgent(agent, 'previewRollback', { namespace, revision, limit: 1 })).toMatchObject({
        counts: { create: 1, update: 0, delete: 2 },
        settings: 3,
        changes: [{ ...parent, action: 'delete', child: 'pro', currentJson: '"paid"' }],
      });

      await rollBack(service, revision, 'k');
      expect(service.get('k', { tenant: 'acme' })).toBeUndefined();
      await rollBack(service, revision);
      expect(service.get('k', { tenant: 'acme' })).toBe('group');
      expect(service.domainDefinitions.map(({ parents }) => parents)).toEqual([
        {},
        { acme: 'group', kept: 'group' },
        {},
      ]);
    });

    // Last, because it shortens the history.
    test('nothing from before the bytes that history may hold', async () => {
      const service = await openService(agent);
      const revisions = [];
      for (const letter of 'abcdef')
        revisions.push((await service.set('k', letter.repeat(100_000))).revision);
      await callAgent(agent, 'retention', { bytes: 500_000 });
      expect((await service.history('k')).map(({ newValue }) => newValue[0])).toEqual(['f', 'e']);
      await service.set('k', 'g'.repeat(100_000));
      await callAgent(agent, 'retention', { bytes: 500_000 });
      expect((await service.history('k')).map(({ newValue }) => newValue[0])).toEqual(['g', 'f']);
      await expect(rollBack(service, revisions[3])).rejects.toMatchObject(failure('HISTORY_UNAVAILABLE'));
    });
  });
});
