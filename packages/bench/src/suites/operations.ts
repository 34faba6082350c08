import { LARGE, SMALL } from '../contenders/names.ts';
import type { Case, Suite } from '../harness/suite.ts';
import * as namespace from '../operations/namespace.ts';
import * as reads from '../operations/reads.ts';
import type { Operation } from '../operations/service.ts';
import * as writes from '../operations/writes.ts';
import { needsPostgres, openStores } from '../stores/fixture.ts';
import { bothSizes, type Stores } from '../stores/standard.ts';

function atBothSizes(operation: Operation): Case<Stores>['contenders'] {
  return {
    [SMALL]: (seed, { small }) => operation(seed, small),
    [LARGE]: (seed, { large }) => operation(seed, large),
  };
}

/** The job is the same at both sizes, so the time should be too. */
function sameJob(name: string, operation: Operation, unit: Case['unit'] = 'ms'): Case<Stores> {
  return {
    name,
    unit,
    contenders: atBothSizes(operation),
    targets: { [LARGE]: { beside: [SMALL], timesAsLong: 1.5 } },
  };
}

function wholeNamespace(name: string, operation: Operation, coldRounds: number): Case<Stores> {
  return { name, unit: 'ms', coldRounds, contenders: atBothSizes(operation), targets: {} };
}

export const operations: Suite<Stores> = {
  name: 'operations',
  title: 'Each operation through an agent and Postgres, in a small namespace and a large one',
  ...needsPostgres,
  open: (seed, entries) => openStores(bothSizes(seed, entries)),
  layout: 'growth',
  cases: [
    sameJob('getEntry', reads.getEntry, 'ns'),
    sameJob('fetch, 100 results', reads.fetchPrefix, 'ns'),
    sameJob('first fetch after connect', reads.firstFetch),
    sameJob('view.all, 100 results', reads.viewAll, 'ns'),
    sameJob('explain', reads.explain, 'ns'),
    sameJob('getOrDefine, existing key', reads.getOrDefine, 'ns'),
    sameJob('set', writes.set),
    sameJob('set with ifVersion', writes.setIfVersion),
    sameJob('update', writes.update),
    sameJob('delete', writes.deleteEntry),
    sameJob('batch of 100', writes.batch),
    sameJob('deleteKey', writes.deleteKey),
    sameJob('deleteAll, 100 entries', writes.deleteAll),
    sameJob('set with a hook', writes.setWithHook),
    sameJob('set with ttlSeconds', writes.setWithTtl),
    { ...sameJob('lateness of an expiry', writes.expiryDelay), coldRounds: 3 },
    sameJob('set under a schema', writes.setUnderSchema),
    sameJob('stage and publish 10', writes.stageAndPublish),
    sameJob('history of a key', writes.history),
    sameJob('rollback of a key', writes.rollback),
    sameJob('sync', writes.sync),
    wholeNamespace('connect', namespace.connect, 3),
    wholeNamespace('addDomains', namespace.addDomains, 1),
    wholeNamespace('keyfall dump', namespace.dump, 1),
    wholeNamespace('keyfall restore', namespace.restore, 1),
  ],
};
