import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Mutex } from '@electric-sql/pglite';
import { errorToData } from '@keyfall/sdk/internal';
import {
  claim,
  nowMs,
  type Reply,
  type Request,
  type RunRequest,
  type ThreadData,
} from './embedded-messages.ts';
import { busyError, DatabaseError } from './errors.ts';
import { checkpointIfDue, openPglite, runStatement } from './pglite.ts';

const CHECKPOINT_POLL_MS = 2_000;

const { directory, port: ownerPort } = workerData as ThreadData;
const pglite = await openPglite(directory);
/** PGlite has one session, which serves one statement or one lease at a time. */
const session = new Mutex();
const ports = new Set<MessagePort>();

/** A turn on the session. Its steps run in order, and the last one gives the session back. */
class Turn {
  readonly #acquired = session.acquire();
  #previous: Promise<unknown> = this.#acquired;

  /** A step that throws is an unhandled rejection, which ends the thread. */
  add(step: () => Promise<unknown>): this {
    this.#previous = this.#previous.then(step);
    return this;
  }

  end(): void {
    this.add(async () => {
      if (pglite.isInTransaction()) await runStatement(pglite, { sql: 'ROLLBACK' });
      (await this.#acquired)();
    });
  }
}

function serve(port: MessagePort): void {
  const leases = new Map<number, Turn>();
  const channels = new Set<string>();
  const send = (reply: Reply) => port.postMessage(reply);
  const stopForwarding = pglite.onNotification((channel, payload) => {
    if (channels.has(channel)) send({ type: 'wake', channel, payload });
  });

  async function answer({ id, statement, deadlineMs, ticket }: RunRequest): Promise<void> {
    if (!ports.has(port) || (ticket && !claim(ticket))) return;
    const fail = (error: DatabaseError) => send({ type: 'failed', id, error: errorToData(error) });
    if (nowMs() >= deadlineMs) return fail(busyError(statement.timeoutMs, false));
    try {
      send({ type: 'done', id, outcome: await runStatement(pglite, statement) });
    } catch (error) {
      if (!(error instanceof DatabaseError)) throw error;
      fail(error);
      // After a panic, such as on a full disk, PGlite would hang in its next write.
      if (error.code === 'DATABASE_UNAVAILABLE') throw error;
    }
  }

  async function listen(channel: string): Promise<void> {
    await runStatement(pglite, { sql: `LISTEN "${channel.replaceAll('"', '""')}"` });
    channels.add(channel);
    send({ type: 'wake', channel });
  }

  ports.add(port);
  port.on('message', (request: Request) => {
    if (request.type === 'attach') {
      serve(request.port);
    } else if (request.type === 'listen') {
      new Turn().add(() => listen(request.channel)).end();
    } else if (request.type === 'release') {
      leases.get(request.lease)?.end();
      leases.delete(request.lease);
    } else if (request.lease === undefined) {
      new Turn().add(() => answer(request)).end();
    } else {
      const turn = leases.get(request.lease) ?? new Turn();
      leases.set(
        request.lease,
        turn.add(() => answer(request)),
      );
    }
  });
  port.on('close', () => {
    ports.delete(port);
    stopForwarding();
    for (const turn of leases.values()) turn.end();
  });
}

const checkpointTimer = setTimeout(() => {
  new Turn().add(() => checkpointIfDue(pglite).then(() => checkpointTimer.refresh())).end();
}, CHECKPOINT_POLL_MS);

serve(ownerPort);
ownerPort.on('close', () => {
  for (const port of ports) port.close();
  new Turn().add(() => pglite.close().then(() => process.exit()));
});
parentPort!.postMessage('started');
