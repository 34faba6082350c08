import { equal, ok } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Case, Suite } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import { authorize, Caller } from '../http/client.ts';
import type { Operation } from '../operations/service.ts';
import { importCatalogs, TEXTS, writeCatalogs } from '../stores/catalogs.ts';
import { type LoadedStore, needsPostgres, openStores } from '../stores/fixture.ts';
import { NAMESPACE } from '../stores/store.ts';
import { keyAt } from '../workload/standard.ts';
import { checkCovered, type SizedStores, sameJob, threeSizes, wholeNamespace } from './growth.ts';

const KEY = keyAt(7);
const REQUESTS_PER_ROUND = 40;
const NAMESPACE_PATH = '/v1/namespaces/{namespace}';

interface Script {
  /** What follows the path: a query, then a space and a body. */
  rest?: string;
  /** What fills the path's last parameter, if that is not the namespace. */
  last?: string;
  namespace?: string;
  /** A part of the answer. */
  answers: string;
  before?: string[];
  after?: string;
}

/**
 * Times one request, as `METHOD PATH BODY`. `~` stands for the namespace's path, `#` for a name that is new for
 * each request, `@` for the id or revision in the first answer of `before`, and `ORIGIN` for the webhook receiver.
 */
function requesting(route: string, script: Script, count: number): Operation {
  const { rest = '', last = '', namespace = NAMESPACE, answers, before = [], after } = script;
  const line =
    route
      .split(',')[0]!
      .replace('{namespace}', namespace)
      .replace(/\{.+?\}/, last) + rest;
  return async (_seed, store) => {
    const caller = new Caller(
      store.port,
      await authorize(store, route.includes(' /ofrep') ? namespace : undefined),
    );
    return {
      measure: () =>
        timeEach(count, async (timed) => {
          const fills: Record<string, string> = {
            '~': `/v1/namespaces/${namespace}`,
            '#': `n${randomUUID().slice(0, 8)}`,
            ORIGIN: store.webhookOrigin!,
          };
          const send = (text: string): Promise<string> => {
            const [method, path, body] = text.replace(/[~#@]|ORIGIN/g, (mark) => fills[mark]!).split(' ');
            return caller.send(method!, path!, body);
          };
          for (const step of before) {
            const { id, revision } = JSON.parse(await send(step));
            fills['@'] ??= id ?? revision;
          }
          const answer = await timed(() => send(line));
          ok(answer.includes(answers), `${line} answered: ${answer.slice(0, 200)}`);
          if (after) await send(after);
        }),
      close: async () => caller.close(),
    };
  };
}

function short(route: string, script: Script): Case<SizedStores> {
  return sameJob(route, requesting(route.replace('~', NAMESPACE_PATH), script, REQUESTS_PER_ROUND));
}

/** A write goes first, so that no answer comes from a cache. */
function long(route: string, script: Script): Case<SizedStores> {
  return wholeNamespace(
    route,
    requesting(route.replace('~', NAMESPACE_PATH), { ...script, before: [write] }, 1),
    3,
  );
}

const write = 'PUT ~/entry?key=written {"value":"#"}';
const stage = 'PUT ~/entry?key=written&changeSet=# {"value":"#"}';
const discard = 'DELETE ~/change-sets/#';
const node = 'PUT /e/# value';
const dropNode = 'DELETE /e/#';
const configuration = ' {"format":"json","body":"1"}';
const configure = `PUT /configurations/#${configuration}`;
const unconfigure = 'DELETE /configurations/#';
/** Nothing writes to the watched node, so nothing is delivered. */
const watched = ' {"path":"/ephemerals/quiet","endpoint":"ORIGIN/#"}';
const unwatch = 'DELETE /e/quiet/watch {"endpoint":"ORIGIN/#"}';
const watch = `POST /watches${watched}`;
const below = ' {"pattern":"//noah/ephemerals/quiet","endpoint":"ORIGIN/#"}';
const OF_KEY = { rest: `?key=${KEY}`, answers: 'v7.0' };
const OF_KEY_AS_JSON = { rest: ` {"key":"${KEY}"}`, answers: 'v7.0' };
const ONE_FLAG = { last: KEY, rest: ' {"context":{}}', answers: 'v7.0' };
const EVERY_FLAG = { rest: ' {"context":{}}', answers: 'v7.0' };

const cases: Case<SizedStores>[] = [
  short('GET /healthz', { answers: 'ok' }),
  short('GET /readyz', { answers: 'live' }),
  short('GET /metrics', { answers: 'keyfall_live 1' }),
  short('GET /v1/token', { answers: 'admin' }),
  short('GET /v1/namespaces', { answers: NAMESPACE }),
  short('GET ~/resolve', OF_KEY),
  short('POST ~/resolve', OF_KEY_AS_JSON),
  short('GET ~/explain', OF_KEY),
  short('POST ~/explain', OF_KEY_AS_JSON),
  short('GET ~/bundle', { rest: `?glob=${KEY}`, answers: 'v7.0' }),
  short('POST ~/bundle', { rest: ` {"glob":"${KEY}"}`, answers: 'v7.0' }),
  short('GET ~/entries', { rest: '?limit=100', answers: 'next' }),
  short('GET ~/keys', { rest: '?limit=50', answers: 'samples', before: [write] }),
  short('GET ~/entry', OF_KEY),
  short('PUT ~/entry', { rest: '?key=written {"value":"#"}', answers: '"changed":1' }),
  short('DELETE ~/entry', { rest: '?key=written', answers: '"changed":1', before: [write] }),
  short('DELETE ~/entries', { rest: '?glob=written', answers: '"changed":1', before: [write] }),
  short('POST ~/batch', {
    rest: ' {"operations":[{"op":"set","key":"written","value":"#"}]}',
    answers: '"changed":1',
  }),
  short('GET ~/change-sets', { answers: '"entries":1', before: [stage], after: discard }),
  short('GET ~/change-sets/{name}', { last: '#', answers: 'written', before: [stage], after: discard }),
  short('POST ~/change-sets/{name}/publish', { last: '#', answers: '"changed":2', before: [stage] }),
  short('DELETE ~/change-sets/{name}', { last: '#', answers: '"changed":1', before: [stage] }),
  short('GET ~/history', OF_KEY),
  short('POST ~/rollback', {
    rest: ' {"key":"written","revision":@}',
    answers: '"changed":1',
    before: [write, 'PUT ~/entry?key=written {"value":"mistake"}'],
  }),
  short('GET ~/events', { answers: 'event: reset' }),
  short('POST ~/ofrep/v1/evaluate/flags/{*}', ONE_FLAG),
  short('POST /ofrep/v1/evaluate/flags/{*}', ONE_FLAG),
  short('PUT /ephemerals/{*}', { last: '#', rest: ' value', answers: 'create', after: dropNode }),
  short('GET /ephemerals/{*}', { last: '#', answers: 'value', before: [node], after: dropNode }),
  short('DELETE /ephemerals/{*}', { last: '#', answers: 'delete', before: [node] }),
  short('GET /tags/{*}', {
    last: '#',
    answers: 'path',
    before: [node, 'PUT /e/#/tag {"tags":"#"}'],
    after: dropNode,
  }),
  short('GET /links/{*}', {
    last: '#',
    answers: 'path',
    before: [node, 'PUT /e/#/link {"link_name":"#"}'],
    after: dropNode,
  }),
  short('GET /tags', { answers: 'path', before: [node, 'PUT /e/#/tag {"tags":"#"}'], after: dropNode }),
  short('GET /links', {
    answers: 'path',
    before: [node, 'PUT /e/#/link {"link_name":"#"}'],
    after: dropNode,
  }),
  short('PUT /configurations/{*}', { last: '#', rest: configuration, answers: 'create', after: unconfigure }),
  short('GET /configurations/{*}', { last: '#', answers: '1', before: [configure], after: unconfigure }),
  short('GET /configurations', { answers: 'json', before: [configure], after: unconfigure }),
  short('DELETE /configurations/{*}', { last: '#', answers: 'delete', before: [configure] }),
  short('POST /watches', { rest: watched, answers: 'secret', after: unwatch }),
  short('PUT /watches', { rest: below, answers: 'secret', after: `DELETE /watches${below}` }),
  short('DELETE /watches', { rest: below, answers: 'delete', before: [`PUT /watches${below}`] }),
  short('GET /watches', { answers: 'backlog', before: [watch], after: unwatch }),
  short('GET /watches/{id}', { last: '@', answers: 'backlog', before: [watch], after: unwatch }),
  short('DELETE /watches/{id}', { last: '@', answers: 'delete', before: [watch] }),
  long('GET ~/bundle, every key', { answers: 'v7.0' }),
  long('GET ~/keys, search', { rest: '?search=v7.9', answers: KEY }),
  long('GET ~/coverage', { namespace: TEXTS, answers: '"locale":"de"' }),
  long('POST ~/ofrep/v1/evaluate/flags', EVERY_FLAG),
  wholeNamespace(
    'POST /ofrep/v1/evaluate/flags',
    requesting('POST /ofrep/v1/evaluate/flags', { ...EVERY_FLAG, before: [write] }, 1),
    3,
  ),
  short('PUT ~', { namespace: '#', rest: ' {"domains":["language"]}', answers: 'revision' }),
];

async function listRoutes(store: LoadedStore): Promise<string[]> {
  const caller = new Caller(store.port, await authorize(store));
  const { paths } = JSON.parse(await caller.send('GET', '/openapi.json'));
  caller.close();
  equal(typeof paths, 'object');
  return Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(NAMESPACE_PATH, '~')}`),
  );
}

export const routes: Suite<SizedStores> = {
  name: 'routes',
  title: "Each HTTP route, one request at a time, at three sizes. ~ is a namespace's path",
  layout: 'growth',
  ...needsPostgres,
  async open(seed, entries) {
    const receiver = createServer((_request, response) => response.end())
      .listen(0, '127.0.0.1')
      .unref();
    await once(receiver, 'listening');
    const webhookOrigin = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
    return openStores(threeSizes(seed, entries), {
      agentArguments: ['--http', '0', '--webhook-allow', webhookOrigin],
      async prepare(store) {
        store.webhookOrigin = webhookOrigin;
        await importCatalogs(store, TEXTS, writeCatalogs(store.entries));
      },
      check: async (store) => checkCovered(await listRoutes(store), cases),
    });
  },
  cases,
};
