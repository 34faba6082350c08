import { LARGE, SMALL } from '../contenders/names.ts';
import type { Case, Suite, Trial } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import { LeanConnection, requestText } from '../http/client.ts';
import { authorize } from '../http/resolve.ts';
import { type LoadedStore, needsPostgres, openStores } from '../stores/fixture.ts';
import { bothSizes, type Stores } from '../stores/standard.ts';
import { cli, NAMESPACE } from '../stores/store.ts';
import { keyAt } from '../workload/standard.ts';

const KEY = keyAt(7);
const COMMAND_RUNS = 3;
const REQUESTS = 100;

/** The job is the same at both sizes, so its cost should be too. */
function atBothSizes(name: string, prepare: (store: LoadedStore) => Trial | Promise<Trial>): Case<Stores> {
  return {
    name,
    unit: 'ms',
    contenders: {
      [SMALL]: (_seed, { small }) => prepare(small),
      [LARGE]: (_seed, { large }) => prepare(large),
    },
    targets: { [LARGE]: { beside: [SMALL], timesAsLong: 1.5 } },
  };
}

/** The whole command, with its start. `#` stands for a value that is new each time. */
function command(name: string, ...rest: string[]): Case<Stores> {
  return atBothSizes(`keyfall ${name}`, (store) => ({
    measure: () =>
      timeEach(COMMAND_RUNS, async (timed) => {
        await timed(() =>
          cli(store, ...name.split(' '), ...rest.map((word) => word.replace('#', String(Math.random())))),
        );
      }),
  }));
}

function route(method: string, path: string, body = ''): Case<Stores> {
  return atBothSizes(`${method} ${path.split('?')[0]!.replace(`/${KEY}`, '')}`, async ({ socket, port }) => {
    const headers = `authorization: ${await authorize(socket)}\r\n`;
    const connection = await LeanConnection.open(port);
    const request = (): string =>
      requestText(
        method,
        `/v1/namespaces/${NAMESPACE}${path}`,
        headers,
        body.replace('#', String(Math.random())),
      );
    return {
      measure: () =>
        timeEach(REQUESTS, async (timed) => void (await timed(() => connection.exchange(request(), 1)))),
      close: async () => connection.close(),
    };
  });
}

export const interfaces: Suite<Stores> = {
  name: 'interfaces',
  title: 'Commands and HTTP routes that work on one key',
  layout: 'growth',
  ...needsPostgres,
  open: (seed, entries) => openStores(bothSizes(seed, entries), ['--http', '0']),
  cases: [
    command('--version'),
    command('status'),
    command('get', NAMESPACE, KEY),
    command('explain', NAMESPACE, KEY),
    command('list', NAMESPACE, KEY),
    command('history', NAMESPACE, KEY),
    command('set', NAMESPACE, 'written', '#'),
    route('GET', `/resolve?key=${KEY}`),
    route('GET', `/bundle?glob=${KEY}`),
    route('GET', `/explain?key=${KEY}`),
    route('GET', `/entries?glob=${KEY}`),
    route('GET', `/entry?key=${KEY}`),
    route('GET', `/history?key=${KEY}`),
    route('POST', `/ofrep/v1/evaluate/flags/${KEY}`, '{"context":{}}'),
    route('PUT', '/entry?key=written', '{"value":#}'),
    route('POST', '/batch', '{"operations":[{"op":"set","key":"written","value":#}]}'),
  ],
};
