import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { type messages, PGlite, protocol } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { fromServerReport } from './errors.ts';
import type { Statement, StatementResult } from './session.ts';

const CHECKPOINT_AFTER_BYTES = 32 * 2 ** 20;

/** `-F` turns syncing off, and the default method, fdatasync, does nothing in this build. */
const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  ...['-c', 'fsync=on', '-c', 'wal_sync_method=fsync'],
];

/** The parts of Emscripten's file system that syncing needs. They are internal, so a test counts the syncs. */
interface EmscriptenModule {
  NODEFS: {
    stream_ops: { fsync?(stream: { nfd?: number; node: unknown }): number };
    realPath(node: unknown): string;
    tryFSOperation(operation: () => void): void;
  };
}

function addFsync({ NODEFS }: EmscriptenModule): void {
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    NODEFS.tryFSOperation(() => (nfd === undefined ? syncPath(NODEFS.realPath(node)) : fs.fsyncSync(nfd)));
    return 0;
  };
}

/** Syncs from the very start, so that the checkpoint which ends a crash recovery is on disk too. */
class SyncingFS extends NodeFS {
  override init(...[pglite, options]: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const preRun = [...(options.preRun ?? []), (module: unknown) => addFsync(module as EmscriptenModule)];
    return super.init(pglite, { ...options, preRun });
  }
}

function syncPath(path: string): void {
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Builds the cluster under another name, so that `directory` is either whole or absent. */
async function createCluster(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft, { mode: 0o700 });
  await (await PGlite.create({ fs: new NodeFS(draft) })).close();
  for (const name of fs.readdirSync(draft, { recursive: true, encoding: 'utf8' }))
    syncPath(join(draft, name));
  syncPath(draft);
  fs.renameSync(draft, directory);
  syncPath(dirname(directory));
}

/** The caller must hold the directory's lock. */
export async function openPglite(directory: string): Promise<PGlite> {
  if (!fs.existsSync(join(directory, 'PG_VERSION'))) await createCluster(directory);
  return PGlite.create({ fs: new SyncingFS(directory), startParams: START_PARAMETERS });
}

/** Speaks the wire protocol, since PGlite's own `query` converts parameters and columns by type. */
export async function runStatement(
  pglite: PGlite,
  { sql, parameters }: Omit<Statement, 'timeoutMs'>,
): Promise<StatementResult> {
  const { serialize } = protocol;
  const request = parameters
    ? Buffer.concat([
        serialize.parse({ text: sql }),
        // PGlite miscounts the bytes of a lone surrogate, which `pg` sends as U+FFFD.
        serialize.bind({ values: parameters.map((text) => text?.toWellFormed() ?? null) }),
        serialize.execute(),
        serialize.sync(),
      ])
    : serialize.query(sql);
  const outcome: StatementResult = { rows: [] };
  for (const message of await pglite.execProtocolStream(request, { syncToFs: false, throwOnError: false })) {
    if (message.name === 'dataRow') {
      if (parameters) outcome.rows.push((message as messages.DataRowMessage).fields);
    } else if (message.name === 'commandComplete') {
      outcome.command = (message as messages.CommandCompleteMessage).text;
    } else if (message.name === 'error') {
      const report = message as messages.DatabaseError;
      throw fromServerReport(report, report.severity !== 'ERROR');
    }
  }
  return outcome;
}

/** PGlite has no checkpointer, so its write-ahead log and its recovery time would grow without bound. */
export async function checkpointIfDue(pglite: PGlite): Promise<void> {
  const { rows } = await runStatement(pglite, {
    sql: 'SELECT FROM pg_control_checkpoint() WHERE pg_current_wal_insert_lsn() - redo_lsn > $1',
    parameters: [String(CHECKPOINT_AFTER_BYTES)],
  });
  if (rows.length > 0) await runStatement(pglite, { sql: 'CHECKPOINT' });
}
