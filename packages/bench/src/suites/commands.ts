import { equal, ok } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { CLI, startNode } from '../../../../test/support/agent.ts';
import { scratchFolder } from '../../../../test/support/folder.ts';
import type { Case, Suite } from '../harness/suite.ts';
import { timeEach } from '../harness/time.ts';
import * as namespace from '../operations/namespace.ts';
import type { Operation } from '../operations/service.ts';
import { importCatalogs, TEXTS, writeCatalogs } from '../stores/catalogs.ts';
import { needsPostgres, openStores } from '../stores/fixture.ts';
import { cli, countEntries, NAMESPACE, type Store, withNewStore } from '../stores/store.ts';
import { importFiles } from '../system/import.ts';
import { startAgent } from '../system/starts.ts';
import { keyAt } from '../workload/standard.ts';
import { checkCovered, type SizedStores, sameJob, threeSizes, wholeNamespace } from './growth.ts';

const KEY = keyAt(7);
const RUNS_PER_ROUND = 3;

interface Script {
  /** A part of what the command must print. */
  prints: string;
  before?: string[];
  after?: string;
}

/**
 * Times a whole command, with its start. In each line, `#` stands for a name that is new for each run, `@`
 * for the last revision that `before` printed, and `URL` and `FOLDER` for the database and an empty folder.
 */
function running(line: string, { prints, before = [], after }: Script, runs: number): Operation {
  return (_seed, store) => ({
    measure: () =>
      timeEach(runs, async (timed) => {
        const fills: Record<string, string> = {
          '#': `n${randomUUID().slice(0, 8)}`,
          URL: store.url,
          FOLDER: scratchFolder(),
        };
        const run = (text: string): Promise<string> =>
          cli(
            store,
            ...text.split(' ').map((word) => word.replace(/[#@]|URL|FOLDER/g, (mark) => fills[mark]!)),
          );
        for (const step of before) {
          const [, revision] = /revision (\d+)/.exec(await run(step)) ?? [];
          fills['@'] ??= revision!;
        }
        const printed = await timed(() => run(line));
        ok(printed.includes(prints), `keyfall ${line} printed: ${printed.slice(0, 200)}`);
        if (after) await run(after);
      }),
  });
}

function short(name: string, rest: string, script: Script): Case<SizedStores> {
  return sameJob(name, running(`${name.split(',')[0]} ${rest}`.trim(), script, RUNS_PER_ROUND));
}

function long(name: string, rest: string, script: Script): Case<SizedStores> {
  return wholeNamespace(name, running(`${name.split(',')[0]} ${rest}`, script, 1));
}

/** Until it says that it is watching. */
const watch: Operation = (_seed, { socket }) => ({
  measure: () =>
    timeEach(1, async (timed) => {
      const { child, ended } = startNode([CLI, 'watch', NAMESPACE], { env: { KEYFALL_SOCKET: socket } });
      const said = await timed(() => new Promise<string>((resolve) => child.stderr.once('data', resolve)));
      child.kill();
      await ended;
      ok(said.startsWith('Watching'), said);
    }),
});

const importAgain: Operation = (_seed, store) => {
  const folder = writeCatalogs(store.entries);
  return {
    measure: () =>
      timeEach(1, async (timed) => {
        const count = await countEntries(store);
        await timed(() => importCatalogs(store, TEXTS, folder));
        equal(await countEntries(store), count);
      }),
  };
};

const deleteNamespace: Operation = (_seed, store) => ({
  measure: () =>
    timeEach(1, (timed) =>
      withNewStore(store, async (target) => {
        await importCatalogs(target, TEXTS, writeCatalogs(store.entries));
        await timed(() => cli(target, 'namespace', 'delete', TEXTS, '--yes'));
        equal(await countEntries(target), 0);
      }),
    ),
});

const stage = `set ${NAMESPACE} written # --change-set #`;
const discard = `changeset discard ${NAMESPACE} # --yes`;
const setSchema = `schema set ${NAMESPACE} typed/* {"type":"string"}`;
const removeSchema = `schema remove ${NAMESPACE} typed/* --yes`;

const cases: Case<SizedStores>[] = [
  short('--version', '', { prints: '.' }),
  short('status', '', { prints: 'live' }),
  short('get', `${NAMESPACE} ${KEY}`, { prints: 'v7.0' }),
  short('explain', `${NAMESPACE} ${KEY}`, { prints: 'v7.9' }),
  short('list', `${NAMESPACE} ${KEY}`, { prints: 'v7.9' }),
  short('history, of a key', `${NAMESPACE} ${KEY}`, { prints: 'v7.9' }),
  short('history, of a namespace', NAMESPACE, { prints: 'create' }),
  short('set', `${NAMESPACE} written #`, { prints: 'Set' }),
  short('delete', `${NAMESPACE} # --yes`, { prints: 'Deleted 1', before: [`set ${NAMESPACE} # value`] }),
  short('rollback', `${NAMESPACE} written --to @ --yes`, {
    prints: 'Rolled back 1',
    before: [`set ${NAMESPACE} written #`, `set ${NAMESPACE} written mistake`],
  }),
  short('changeset list', NAMESPACE, { prints: 'ENTRIES', before: [stage], after: discard }),
  short('changeset diff', `${NAMESPACE} #`, { prints: 'written', before: [stage], after: discard }),
  short('changeset publish', `${NAMESPACE} #`, { prints: 'Published 1', before: [stage] }),
  short('changeset discard', `${NAMESPACE} # --yes`, { prints: 'Discarded 1', before: [stage] }),
  short('schema set', `${NAMESPACE} typed/* {"type":"string"}`, { prints: 'Set', after: removeSchema }),
  short('schema list', `${NAMESPACE} --json`, { prints: '{' }),
  short('schema remove', `${NAMESPACE} typed/* --yes`, { prints: 'Removed', before: [setSchema] }),
  short('namespace create', '# language', { prints: 'Created', after: 'namespace delete # --yes' }),
  short('namespace list', '', { prints: NAMESPACE }),
  short('namespace show', NAMESPACE, { prints: 'language' }),
  short('token create', '#', { prints: 'kf_' }),
  short('token list', '--json', { prints: '[' }),
  short('token revoke', '# --yes', { prints: 'Revoked', before: ['token create #'] }),
  short('retention', '', { prints: 'History is kept' }),
  short('migrate', '--database-url URL', { prints: 'already has' }),
  wholeNamespace('watch', watch, 3),
  long('check', TEXTS, { prints: 'Passed' }),
  long('types', TEXTS, { prints: KEY }),
  long('export', `${TEXTS} FOLDER`, { prints: '10 files' }),
  wholeNamespace('import', importFiles),
  wholeNamespace('import, unchanged', importAgain),
  wholeNamespace('namespace delete', deleteNamespace),
  long('namespace add-domains', `${TEXTS} #`, { prints: 'language' }),
  long('namespace parents', `${TEXTS} language #=de`, { prints: 'PARENT' }),
  wholeNamespace('agent, two namespaces', startAgent),
  wholeNamespace('dump, two namespaces', namespace.dump),
  wholeNamespace('restore, two namespaces', namespace.restore),
];

/** The commands that take no further command, as `--help` lists them. */
async function listCommands(store: Store, ...group: string[]): Promise<string[]> {
  const help = await cli(store, ...group, '--help');
  const listing = help.slice(help.indexOf('\nOptions:'));
  const names = Array.from(listing.matchAll(/^ {2}(?!help)([a-z][a-z-]*)/gm), ([, name]) => name!);
  if (names.length === 0) return [group.join(' ')];
  return (await Promise.all(names.map((name) => listCommands(store, ...group, name)))).flat();
}

export const commands: Suite<SizedStores> = {
  name: 'commands',
  title: 'Each command, from its start to its end, at three sizes',
  layout: 'growth',
  ...needsPostgres,
  open: (seed, entries) =>
    openStores(threeSizes(seed, entries), {
      async prepare(store) {
        await importCatalogs(store, TEXTS, writeCatalogs(store.entries));
      },
      check: async (store) => checkCovered(await listCommands(store), cases),
    }),
  cases,
};
