import { equal } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Case, Contender, Suite } from '../harness/suite.ts';
import { requestText } from '../http/client.ts';
import { expectedPage, LOCALES, PAGES } from '../http/page.ts';
import { saturating, startServer } from '../http/resolve.ts';
import { type LoadedStore, needsPostgres, openStores } from '../stores/fixture.ts';
import { SMALL_ENTRIES } from '../stores/sizes.ts';
import { workloadOf } from '../stores/standard.ts';
import { connectTo } from '../stores/store.ts';

type Shared = { small: LoadedStore };

const PAGE_BURSTS = 400;
const CHANGES_PER_SECOND = 1000;
const SECONDS = 3;

function servingPages(library: string): Contender {
  return async () => {
    const { port, stop } = await startServer(library);
    const response = await fetch(`http://127.0.0.1:${port}/pages/3`, {
      headers: { 'accept-language': 'de' },
    });
    equal(await response.text(), expectedPage('de', 3));
    const requestAt = (index: number): string =>
      requestText(
        'GET',
        `/pages/${index % PAGES}`,
        `accept-language: ${LOCALES[Math.floor(index / PAGES) % LOCALES.length]}\r\n`,
      );
    return saturating(port, requestAt, stop, PAGE_BURSTS);
  };
}

const pages: Case<Shared> = {
  name: 'a page of 50 texts',
  unit: 'ns',
  contenders: { keyfall: servingPages('keyfall'), i18next: servingPages('i18next') },
  targets: { keyfall: { beside: ['i18next'] } },
};

/** The time from each call of `set` until the last client has the value. All clients share this process. */
function following(clientCount: number): Contender<Shared> {
  return async (_seed, { small }) => {
    const writer = await connectTo(small);
    const clients = await Promise.all(Array.from({ length: clientCount }, () => connectTo(small)));
    const key = `changing/${clientCount}`;
    let lags: number[] = [];
    const record = (entries: { value: unknown }[]): unknown =>
      lags.push(performance.now() - (entries[0]!.value as number));
    clients.at(-1)!.registerHook({ path: key, onCreate: record, onUpdate: record });
    return {
      async measure() {
        const writes: Promise<unknown>[] = [];
        lags = [];
        for (const start = performance.now(); writes.length < CHANGES_PER_SECOND * SECONDS; await sleep(1)) {
          // Each value is when its write was due, so that a late start counts as lag too.
          const dueAt = (): number => start + (writes.length * 1000) / CHANGES_PER_SECOND;
          while (dueAt() <= performance.now() && writes.length < CHANGES_PER_SECOND * SECONDS)
            writes.push(writer.set(key, dueAt()));
        }
        await Promise.all(writes);
        await Promise.all(clients.map((client) => client.sync()));
        for (const client of clients) equal(client.get(key), writer.get(key));
        equal(lags.length, writes.length);
        return lags;
      },
      close: async () => void (await Promise.all([writer, ...clients].map((client) => client.close()))),
    };
  };
}

const fanOut: Case<Shared> = {
  name: '1,000 changes a second',
  unit: 'ms',
  contenders: { '200 clients': following(200), '1 client': following(1) },
  targets: { '200 clients': { beside: ['1 client'] } },
};

export const load: Suite<Shared> = {
  name: 'load',
  title: 'A busy HTTP service, and a busy agent',
  ...needsPostgres,
  open: (seed) => openStores({ small: workloadOf(seed, SMALL_ENTRIES) }),
  cases: [pages, fanOut],
};
