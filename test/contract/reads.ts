import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { IGNORE, KeyfallError, MapBackedDomainResolver } from '@keyfall/sdk';
import { createTranslator } from '@keyfall/sdk/i18n';
import { describe, expect, test } from 'vitest';

export const DOMAINS = [{ name: 'language', ignoreCase: true }, 'country', 'partner'];

const GREETINGS = [
  { key: 'greeting', value: 'Hello' },
  { key: 'greeting', pattern: 'de', value: 'Hallo' },
  { key: 'greeting', pattern: 'de|CH', value: 'Grüezi' },
];

const suites = ['rules', 'keyvalueresolver'].flatMap((name) =>
  JSON.parse(readFileSync(new URL(`../conformance/${name}.json`, import.meta.url), 'utf8')),
);

export function describeReads(open) {
  describe('conformance', () => {
    test.for(suites)('$name', async ({ domains, entries, queries }) => {
      const store = await open({ domains, entries });
      for (const { key, context, changeSets = [], expect: expected } of queries) {
        const given = typeof context === 'string' ? store.resolverFor(context) : context;
        expect(store.view(given, { changeSets }).get(key), JSON.stringify([key, context])).toEqual(expected);
        if (changeSets.length === 0) expect(store.get(key, given)).toEqual(expected);
        const resolver = typeof context === 'string' ? given : new MapBackedDomainResolver();
        if (resolver !== given)
          for (const [domain, value] of Object.entries(context)) resolver.set(domain, value);
        resolver.addActiveChangeSets(...changeSets);
        expect(store.get(key, resolver)).toEqual(expected);
        expect(store.explain(key, resolver).winner?.value).toEqual(expected);
      }
    });
  });

  describe('get', () => {
    test('the number of arguments picks the form', async () => {
      const store = await open({ domains: DOMAINS, entries: GREETINGS });
      expect(store.get('greeting')).toBe('Hello');
      expect(store.get('greeting', { language: 'DE' })).toBe('Hallo');
      expect(store.get('greeting', { language: 'de' }, { language: 'fr' })).toBe('Hello');
      expect(store.get('missing', { language: 'de' })).toBeUndefined();
      expect(store.get('missing', { language: 'de' }, undefined)).toEqual({ language: 'de' });
      expect(store.view({}).get('missing', 7)).toBe(7);
    });

    test('refuses what is not a resolver, naming the right form', async () => {
      const store = await open({ domains: DOMAINS, entries: GREETINGS });
      for (const wrong of [
        'de',
        7,
        true,
        null,
        ['de'],
        new Map([['language', 'de']]),
        Promise.resolve({}),
        () => 'de',
      ]) {
        for (const key of ['greeting', 'missing']) {
          expect(() => store.get(key, wrong)).toThrow(/plain object such as \{ language: 'de' \}/);
        }
        expect(() => store.view(wrong)).toThrow(KeyfallError);
      }
      expect(() => store.get(undefined)).toThrow(/A key is a string/);
      expect(() => store.view({}, { changeSets: 'draft' })).toThrow(/list of names/);
    });

    test('nothing from a request throws or widens a match', async () => {
      const store = await open({ domains: [...DOMAINS, 'toString'], entries: GREETINGS });
      const values = [
        '*',
        'de|CH',
        'x'.repeat(1e6),
        '\0',
        '\ud800',
        '__proto__',
        ['de'],
        { de: 1 },
        Number.NaN,
        Symbol('de'),
      ];
      for (const value of values) {
        expect(store.get('greeting', { language: value, country: value })).toBe('Hello');
        if (typeof value === 'string') expect(store.get(value, {})).toBeUndefined();
      }
      expect(store.get('greeting', Object.assign(Object.create(null), { language: 'de' }))).toBe('Hallo');
    });

    test('asks each domain once, and a resolver may itself call get', async () => {
      const store = await open({
        domains: DOMAINS,
        entries: [...GREETINGS, { key: 'home', pattern: 'fr', value: 'CH' }],
      });
      const asked = [];
      const home = () => store.get('home', { language: 'fr', country: 'FR', partner: 'x' });
      const getDomainValue = (domain) => {
        asked.push(domain);
        return domain === 'language' ? 'de' : home();
      };
      expect(store.get('greeting', { getDomainValue })).toBe('Grüezi');
      expect(asked.sort()).toEqual(['country', 'language', 'partner']);
      const withGetter = Object.defineProperty({ language: 'de' }, 'country', { get: home });
      expect(store.get('greeting', withGetter)).toBe('Grüezi');
    });

    test('objects come back deeply frozen, with their keys in order', async () => {
      const value = JSON.parse('{"z":[{"a":"\\u0000\\ud800"}],"__proto__":1,"a":null}');
      const store = await open({ domains: [], entries: [{ key: 'k', value }] });
      expect(JSON.stringify(store.get('k'))).toBe(JSON.stringify(value));
      expect(Object.isFrozen(store.get('k').z[0])).toBe(true);
    });

    test('getEntry gives the winner with its pattern and version', async () => {
      const store = await open({ domains: DOMAINS });
      const { version } = await store.set('k', 1, { pattern: { language: 'DE', partner: 'a|b\\' } });
      expect(store.getEntry('k', { language: 'de', partner: 'a|b\\' })).toStrictEqual({
        key: 'k',
        pattern: 'de|*|a\\|b\\\\',
        value: 1,
        version,
      });
      expect(store.getEntry('k')).toBeUndefined();
    });

    test("a view keeps its resolver's values, sees later data, and never takes another tenant's", async () => {
      const store = await open({
        domains: ['tenant'],
        entries: [{ key: 'k', pattern: 'a', value: 'for a' }],
      });
      const context = { tenant: 'a' };
      const [a, b] = [store.view(context), store.view({ tenant: 'b' })];
      context.tenant = 'b';
      expect([a.get('k'), b.get('k')]).toEqual(['for a', undefined]);
      await store.delete('k', { pattern: 'a' });
      await store.set('k', 'for b', { pattern: 'b' });
      expect([a.get('k'), b.get('k')]).toEqual([undefined, 'for b']);
    });
  });

  describe('a domain without a value', () => {
    const domains = ['tenant', 'plan'];
    const entries = [{ key: 'k', pattern: 'acme|pro', value: 'for acme' }];
    const resolversWith = (tenant) => [
      { tenant, plan: 'pro' },
      Object.assign(Object.create(null), { tenant, plan: 'pro' }),
      { getDomainValue: (name) => (name === 'plan' ? 'pro' : tenant) },
      new MapBackedDomainResolver().set('tenant', tenant).set('plan', 'pro'),
    ];
    const answers = (store, resolver) => [
      store.get('k', resolver),
      store.getEntry('k', resolver)?.value,
      store.view(resolver).get('k'),
      store.view(resolver).all().get('k'),
      store.explain('k', resolver).winner?.value,
      store.fetch('*', resolver)[0]?.value,
    ];

    test("null is not given, so a request without a header gets no tenant's value", async () => {
      const store = await open({ domains, entries });
      for (const resolver of resolversWith(new Headers().get('tenant'))) {
        expect(answers(store, resolver)).toEqual(Array(6).fill(undefined));
        expect(store.explain('k', resolver).context).toEqual({ plan: 'pro' });
      }
    });

    test('IGNORE ignores it, from either module format', async () => {
      const store = await open({ domains, entries });
      const required = createRequire(import.meta.url)('@keyfall/sdk');
      expect(required.KeyfallError).not.toBe(KeyfallError);
      for (const resolver of [IGNORE, required.IGNORE].flatMap(resolversWith)) {
        expect(answers(store, resolver)).toEqual(Array(6).fill('for acme'));
        expect(store.explain('k', resolver).context).toEqual({ tenant: null, plan: 'pro' });
        expect(store.get('k', { plan: 'pro' })).toBeUndefined();
      }
    });

    test('a translator tells an ignored domain from one that is not given', async () => {
      const store = await open({ domains: ['language', ...domains] });
      await store.set('k', 'for acme', { pattern: 'en|acme|pro' });
      const translator = createTranslator(store, { onError() {} });
      const texts = [null, IGNORE, null].map((tenant) => translator.for('en', { tenant, plan: 'pro' })('k'));
      expect(texts).toEqual(['k', 'for acme', 'k']);
    });
  });

  describe('paths', () => {
    const keys = ['invoices', 'invoices/a', 'invoices/a/b', 'invoices/%', 'invoices2', 'in_oices/x'];
    const entries = keys.toReversed().map((key) => ({ key, value: key }));

    test('a glob has one trailing star and nothing else special', async () => {
      const store = await open({ domains: DOMAINS, entries });
      const fetched = (glob) => store.fetch(glob).map(({ key }) => key);
      expect(fetched('invoices/*')).toEqual(['invoices/%', 'invoices/a', 'invoices/a/b']);
      expect(fetched('invoices')).toEqual(['invoices']);
      expect(fetched('*/a')).toEqual([]);
      expect(fetched('*')).toEqual(keys.toSorted());
      expect([...store.view({}).all('invoices/a*')]).toEqual([
        ['invoices/a', 'invoices/a'],
        ['invoices/a/b', 'invoices/a/b'],
      ]);
      await store.deleteAll('in_oices*');
      await store.deleteAll('invoices/%*');
      await store.deleteKey('invoices*');
      await store.deleteKey('invoices/a');
      expect([...store.view({}).all().keys()]).toEqual(['invoices', 'invoices/a/b', 'invoices2']);
    });

    test('fetch with a resolver keeps the entries that match it, leaving ignored domains open', async () => {
      const store = await open({
        domains: DOMAINS,
        entries: [...GREETINGS, { key: 'greeting', pattern: 'fr', value: 'Salut' }],
      });
      const patterns = (resolver) => store.fetch('*', resolver).map(({ pattern }) => pattern);
      expect(patterns(undefined)).toEqual(['*', 'de', 'de|CH', 'fr']);
      expect(patterns({ language: 'de' })).toEqual(['*', 'de']);
      expect(patterns(new MapBackedDomainResolver().set('language', 'de').ignore('country'))).toEqual([
        '*',
        'de',
        'de|CH',
      ]);
    });

    test('deleteAll with a pattern deletes exactly that pattern, and deleteKey all of them', async () => {
      const store = await open({
        domains: DOMAINS,
        entries: [...GREETINGS, { key: 'greeting', pattern: 'de', value: 'Hi', changeSet: 'x' }],
      });
      await store.deleteAll('greet*', { pattern: 'DE' });
      expect(store.fetch('*').map(({ pattern }) => pattern)).toEqual(['*', 'de|CH']);
      await store.deleteAll('*', { pattern: '*' });
      expect(store.fetch('*').map(({ pattern }) => pattern)).toEqual(['de|CH']);
      await store.deleteKey('greeting');
      expect(store.fetch('*')).toEqual([]);
    });
  });

  describe('explain', () => {
    const reasons = ({ losers }) => losers.map(({ pattern, reason, domain }) => [pattern, reason, domain]);

    test('says why each other entry lost, and points out names that are not domains', async () => {
      const staged = (changeSet) => ({ key: 'greeting', pattern: 'de', value: changeSet, changeSet });
      const store = await open({ domains: DOMAINS, entries: [...GREETINGS, staged('a'), staged('b')] });
      const plain = store.explain('greeting', { language: 'de', contry: 'CH' });
      expect(plain).toMatchObject({
        winner: { value: 'Hallo' },
        context: { language: 'de' },
        unknownDomains: ['contry'],
      });
      expect(plain.losers.at(-1).message).toBe('it is for country "CH", and that is not given');
      expect(reasons(store.explain('greeting', store.resolverFor('de|AT').addActiveChangeSets('b')))).toEqual(
        [
          ['de', 'replaced', undefined],
          ['*', 'outranked', 'language'],
          ['de', 'inactive', undefined],
          ['de|CH', 'mismatch', 'country'],
        ],
      );
    });

    test('tells a tie from an entry that only an ignored domain would decide', async () => {
      const entries = ['*|CH|p', '*|AT|p', 'de|CH'].map((pattern) => ({ key: 'k', pattern, value: 1 }));
      const store = await open({ domains: DOMAINS, entries });
      const explanation = store.explain('k', store.resolverFor('de||p'));
      expect(explanation.winner).toBeUndefined();
      expect(reasons(explanation)).toEqual([
        ['*|AT|p', 'tied', undefined],
        ['*|CH|p', 'tied', undefined],
        ['de|CH', 'ignored', 'country'],
      ]);
    });
  });
}
