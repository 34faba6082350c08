import type { Case, Suite } from '../harness/suite.ts';
import * as integrations from '../operations/integrations.ts';
import * as namespace from '../operations/namespace.ts';
import * as reads from '../operations/reads.ts';
import * as writes from '../operations/writes.ts';
import { needsPostgres, openStores } from '../stores/fixture.ts';
import { withService } from '../stores/store.ts';
import { checkCovered, type SizedStores, sameJob, threeSizes, wholeNamespace } from './growth.ts';

const cases: Case<SizedStores>[] = [
  sameJob('get', reads.get, 'ns'),
  sameJob('getEntry', reads.getEntry, 'ns'),
  sameJob('getOrDefine, existing key', reads.getOrDefine, 'ns'),
  sameJob('view, and one get', reads.view, 'ns'),
  sameJob('view.all, 100 results', reads.viewAll, 'ns'),
  sameJob('resolverFor, and one get', reads.resolverFor, 'ns'),
  sameJob('explain', reads.explain, 'ns'),
  sameJob('fetch, 100 results', reads.fetchPrefix, 'ns'),
  sameJob('fetch, first after connect', reads.firstFetch),
  sameJob('health', reads.health, 'ns'),
  sameJob('on, and its removal', reads.on, 'ns'),
  sameJob('translator.for, and one t', integrations.translate, 'ns'),
  sameJob('t, 100 texts after an edit', integrations.translateAfterEdit),
  sameJob('OpenFeature evaluation', integrations.evaluate, 'ns'),
  sameJob('bucket', integrations.bucketing, 'ns'),
  sameJob('set', writes.set),
  sameJob('set, with ifVersion', writes.setIfVersion),
  sameJob('set, with ttlSeconds', writes.setWithTtl),
  sameJob('set, under a schema', writes.setUnderSchema),
  sameJob('registerHook, and a set', writes.setWithHook),
  { ...sameJob('lateness of an expiry', writes.expiryDelay), coldRounds: 3 },
  sameJob('update', writes.update),
  sameJob('put, 10 keys', writes.put),
  sameJob('batch, 100 keys', writes.batch),
  sameJob('delete', writes.deleteEntry),
  sameJob('deleteKey', writes.deleteKey),
  sameJob('deleteAll, 100 entries', writes.deleteAll),
  sameJob('publishChangeSet, 10 entries', writes.publishChangeSet),
  sameJob('deleteChangeSet, 10 entries', writes.deleteChangeSet),
  sameJob('history, 10 changes', writes.history),
  sameJob('description', writes.description),
  sameJob('rollback of a key', writes.rollback),
  sameJob('sync', writes.sync),
  sameJob('close', namespace.close),
  wholeNamespace('connect', namespace.connect, 3),
  wholeNamespace('inMemory', namespace.inMemory),
  wholeNamespace('i18next backend, one language', integrations.i18nextRead),
  wholeNamespace('addDomains', namespace.addDomains),
  wholeNamespace('setParents', namespace.setParents),
];

function methodsOf(instance: object): string[] {
  const members = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(instance)));
  const isPublic = (name: string): boolean => !['constructor', 'commit'].includes(name);
  return members.filter(([name, { value }]) => value && isPublic(name)).map(([name]) => name);
}

export const operations: Suite<SizedStores> = {
  name: 'operations',
  title: 'Each call of the SDK, through an agent and Postgres, at three sizes',
  ...needsPostgres,
  open: (seed, entries) =>
    openStores(threeSizes(seed, entries), {
      check: (store) => withService(store, (keyfall) => checkCovered(methodsOf(keyfall), cases)),
    }),
  layout: 'growth',
  cases,
};
