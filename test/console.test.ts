import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { makeToken, startHttpAgent, urlOf } from './http/client.ts';
import type { TestAgent } from './support/agent.ts';
import { CHROMIUM_FLAGS, chromiumPath } from './support/chromium.ts';
import { callAgent, openService, writeThrough } from './support/clients.ts';

const TEXTS = [
  ['bye', '*', 'Goodbye'],
  ['greeting', '*', 'Hello'],
  ['greeting', 'de', 'Hallo'],
  ['greeting', 'de|CH', 'Grüezi'],
  ['greeting', '*|*|acme', 'Hi from Acme'],
];

describe.skipIf(!chromiumPath)('the console', () => {
  let agent: TestAgent;
  let browser: Browser;

  beforeAll(async () => {
    [agent, browser] = await Promise.all([
      startHttpAgent({}),
      chromium.launch({ executablePath: chromiumPath, args: CHROMIUM_FLAGS }),
    ]);
  });
  afterAll(() => Promise.all([browser?.close(), agent?.destroy()]));

  /** Opens a new namespace. The test fails if the page throws, or breaks its own security policy. */
  async function open(route = '', { entries = TEXTS, grant = {}, country = 'country' } = {}) {
    const service = await openService(agent, { domains: ['language', country, 'tenant'] });
    await service.batch(entries.map(([key, pattern, value]) => ({ op: 'set', key, pattern, value })));
    const token = await makeToken(agent, grant);
    const page = await browser.newPage();
    const faults = [];
    page.setDefaultTimeout(15_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(`${urlOf(agent)}/console#token=${token}&namespace=${service.namespace}&${route}`);
    await page.locator('.connection.live').waitFor();
    return {
      service,
      page,
      token,
      texts: (selector) => expect.poll(() => page.locator(selector).allTextContents()),
      click: (name) => page.getByRole('button', { name, exact: true }).first().click(),
      fill: (label, text) => page.getByLabel(label, { exact: true }).fill(text),
    };
  }

  test('signs in by link or form, is read-only for a read token, and ends with the token', async () => {
    const { page, token, texts, click, fill } = await open('key=bye', {
      grant: { name: 'guest', role: 'read' },
    });
    expect(page.url()).not.toContain(token);
    await page.reload();
    await texts('.winner .value').toEqual(['Goodbye']);
    await texts('button').toEqual(['Sign out']);
    await click('Sign out');
    await fill('Token', 'wrong');
    await click('Sign in');
    await texts('[role=alert]').toEqual([expect.stringContaining('does not know this token')]);
    await fill('Token', token);
    await click('Sign in');
    await texts('.total').toEqual(['2 keys']);
    await page.goto(`${urlOf(agent)}/console#namespace=absent&key=bye`);
    await texts('main p').toEqual([expect.stringContaining('no namespace named absent')]);
    await page.goBack();
    await page.locator('.connection.live').waitFor();
    await callAgent(agent, 'revokeToken', { name: 'guest' });
    await texts('button').toEqual(['Sign in']);
  });

  test('draws few of many rows, searches and edits by keyboard, and updates live', async () => {
    const entries = Array.from({ length: 3000 }, (_, index) => [`key${1000 + index}`, '*', `text ${index}.`]);
    const { service, page, texts } = await open('', { entries });
    await texts('.total').toEqual(['3,000 keys']);
    for (const key of ['/', 'ArrowDown', 'End', 'ArrowUp']) await page.keyboard.press(key);
    await texts('[aria-selected=true] .key').toEqual(['key3998']);
    expect(await page.getByRole('row').count()).toBeLessThan(200);
    expect((await page.locator('[aria-selected=true]').boundingBox()).y).toBeLessThan(
      page.viewportSize().height,
    );

    await page.keyboard.press('/');
    await page.keyboard.type('TEXT 42.');
    await texts('.rows .key').toEqual(['key1042']);
    await service.set('later', 'also text 42.');
    await texts('.rows .key').toEqual(['key1042', 'later']);

    for (const key of ['ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    await texts('.winner .value').toEqual(['text 42.']);
    // Past the history link, three domains and "Add entry".
    for (const key of ['Enter', ...Array(6).fill('Tab'), 'Enter']) await page.keyboard.press(key);
    await texts('textarea:focus').toHaveLength(1);
    await page.keyboard.press('Control+a');
    await page.keyboard.type('typed');
    await page.keyboard.press('Control+Enter');
    await expect.poll(() => service.get('key1042')).toBe('typed');
    await texts('button:focus').toEqual(['Edit']);
  });

  test('orders patterns by precedence, and explains the winner as a context is typed', async () => {
    const { texts, fill } = await open('key=greeting', {
      entries: [...TEXTS, ['greeting', '*|ALPS', 'Servus']],
      country: { name: 'country', parents: { CH: 'ALPS' } },
    });
    await texts('.entries .pattern').toEqual(['*|*|acme', 'de|CH', '*|ALPS', 'de', '*']);
    await texts('.winner .value').toEqual(['Hello']);
    await texts('.answer .value').toEqual(['Hello']);
    await fill('language', 'de');
    await texts('.winner .value').toEqual(['Hallo']);
    await texts('.outranked .hint').toEqual(['Loses: a better match has a language, where this has *.']);
    await fill('country', 'CH');
    await texts('.winner .value').toEqual(['Grüezi']);
  });

  test('shows both versions on a conflict, and replaces only the one that it showed', async () => {
    const { service, page, texts, click, fill } = await open('key=bye');
    await click('Edit *');
    await fill('Value', 'mine');
    await service.set('bye', 'theirs');
    await texts('.winner .value').toEqual(['theirs']);
    await click('Save');
    await texts('.theirs .value').toEqual(['theirs']);
    expect([await page.getByLabel('Your value').inputValue(), service.get('bye')]).toEqual([
      'mine',
      'theirs',
    ]);
    await service.set('bye', 'theirs again');
    await click('Replace with mine');
    await texts('.theirs .value').toEqual(['theirs again']);
    await click('Replace with mine');
    await expect.poll(() => service.get('bye')).toBe('mine');
  });

  test('adds JSON, refuses what it cannot store exactly, keeps an expiry, and deletes', async () => {
    const { service, page, texts, click, fill } = await open();
    await click('New key');
    await fill('Key', 'limit');
    await page.getByLabel('Read it as').selectOption('json');
    for (const [text, refusal] of [
      ['{', 'not JSON'],
      ['12345678901234567891', 'number'],
    ]) {
      await fill('Value', text);
      await click('Save');
      await texts('dialog .problem').toEqual([expect.stringContaining(refusal)]);
    }
    await fill('Value', '{"most": 3}');
    await click('Save');
    await expect.poll(() => service.get('limit')).toEqual({ most: 3 });

    await service.set('limit', 4, { ttlSeconds: 3600 });
    await texts('.winner .value').toEqual(['4']);
    await click('Edit *');
    await fill('Value', '5');
    await click('Save');
    await expect
      .poll(() => service.getEntry('limit'))
      .toMatchObject({ value: 5, expiresAt: expect.any(Date) });
    await texts('.winner .value').toEqual(['5']);
    await click('Delete *');
    await click('Delete');
    await expect.poll(() => service.get('limit')).toBeUndefined();
  });

  test("a new entry takes the type of the key's default or schema, unless text is asked for", async () => {
    const { service, page, texts, click, fill } = await open('key=checkout', {
      entries: [['checkout', '*', true]],
    });
    const add = async (pattern, text) => {
      await page.getByLabel('Pattern (').fill(pattern);
      await fill('Value', text);
      await click('Save');
    };
    await click('Add entry');
    await add('de', 'no');
    await texts('dialog .problem').toEqual([expect.stringContaining('takes true or false')]);
    await add('de', 'false');
    await expect.poll(() => service.get('checkout', { language: 'de' })).toBe(false);
    await click('Add entry');
    await page.getByLabel('Read it as').selectOption('text');
    await add('fr', 'false');
    await expect.poll(() => service.get('checkout', { language: 'fr' })).toBe('false');

    await click('New key');
    await page.getByRole('textbox', { name: 'Key', exact: true }).fill('limits/*');
    const schema = { type: 'integer' };
    await writeThrough(agent, 'setSchema', { namespace: service.namespace, glob: 'limits/*', schema });
    await add('*', '12345678901234567891');
    await texts('dialog .problem').toEqual([expect.stringContaining('number')]);
    await add('*', '30');
    await expect.poll(() => service.get('limits/*')).toBe(30);
  });

  test('stages an edit, shows the difference, publishes it and rolls it back', async () => {
    const { service, page, texts, click, fill } = await open('key=bye');
    await click('Edit *');
    await fill('Value', 'Farewell');
    await fill('Change set', 'spring/1');
    await service.set('bye', 'Bye');
    await click('Stage');
    await texts('.theirs .value').toEqual(['Bye']);
    await click('Replace with mine');
    await page.getByRole('link', { name: 'Change sets 1' }).click();
    await texts('td .value').toEqual(['Bye', 'Farewell']);

    await service.set('bye', 'So long');
    await texts('td .warning').toHaveLength(1);
    await click('Publish…');
    expect(await page.getByRole('button', { name: 'Publish', exact: true }).isDisabled()).toBe(true);
    await page.getByLabel('Overwrite 1 live entry').check();
    await click('Publish');
    await expect.poll(() => service.get('bye')).toBe('Farewell');

    await page.getByRole('link', { name: 'History' }).click();
    await click('Roll back…');
    await texts('dialog .after').toContain('"So long"');
    await click('Roll back');
    await expect.poll(() => service.get('bye')).toBe('So long');
  });

  test('publishes and discards only what the page showed', async () => {
    const { service, page, texts, click } = await open('view=change-sets');
    await service.set('bye', 'Reviewed', { changeSet: 'set' });
    await texts('td.after .value').toEqual(['Reviewed']);
    // The page's next reading of the set never arrives.
    await page.route(
      '**/change-sets/set?',
      (route) => route.request().method() === 'GET' || route.continue(),
    );
    await service.set('bye', 'Unseen', { changeSet: 'set' });
    for (const action of ['Publish', 'Discard']) {
      await click(`${action}…`);
      await click(action);
      await texts('dialog [role=alert]').toEqual([expect.stringContaining('changed')]);
      await page.keyboard.press('Escape');
    }
    await service.sync();
    expect(service.fetch('bye')).toContainEqual(
      expect.objectContaining({ changeSet: 'set', value: 'Unseen' }),
    );
  });

  test('shows a change of parents in history, and rolls it back with the namespace', async () => {
    const { service, texts, click } = await open('view=history', { grant: { role: 'admin' } });
    await service.setParents('language', { gsw: 'de' });
    await texts('tbody tr:first-child td:first-child').toEqual(['The parent of language=gsw']);
    await click('Roll back…');
    await texts('dialog p').toContainEqual(expect.stringContaining('0 entries and 1 setting will change'));
    await click('Roll back');
    await expect.poll(() => service.domainDefinitions[0].parents).toEqual({});
  });

  test('charts coverage, and leads from a gap to its translation', async () => {
    const { service, page, texts, click, fill } = await open('view=coverage');
    await texts('.chart strong').toEqual(['50%', '50%']);
    await page.getByRole('link', { name: 'German de 50%' }).click();
    await texts('.rows .key').toEqual(['bye']);
    await page.getByRole('row', { name: 'bye' }).click();
    await click('Add entry');
    await fill('Value', 'Tschüss');
    await click('Save');
    await texts('.total').toEqual(['0 keys']);
    await expect.poll(() => service.fetch('bye').at(-1)).toMatchObject({ pattern: 'de', value: 'Tschüss' });
  });

  test('shows markup as text, and right-to-left text from the right', async () => {
    const markup = '<img src="x" class="stored"><b class="stored">bold</b>';
    const { page, texts } = await open(`key=${encodeURIComponent(markup)}`, {
      entries: [
        [markup, '*', markup],
        [markup, 'ar', 'مرحبا بكم!'],
      ],
    });
    await texts('.entries .value').toEqual(['مرحبا بكم!', markup]);
    await texts('.entries .value:dir(rtl), .rows .cut:dir(rtl)').toEqual(['مرحبا بكم!', 'مرحبا بكم!']);
    expect(await page.locator('.stored').count()).toBe(0);
    await page.getByRole('link', { name: 'History of this key' }).click();
    await texts('.after .value').toContain(markup);
    expect(await page.locator('.stored').count()).toBe(0);
  });
});
