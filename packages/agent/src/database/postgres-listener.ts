import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '@keyfall/sdk/internal';
import type { PostgresConnection } from './postgres-connection.ts';

const PING_INTERVAL_MS = 2_000;
const PING_TIMEOUT_MS = 3_000;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 5_000;

/** Keeps one connection listening until `signal` aborts. It reports no failure, since queries meet the same. */
export async function keepListening(
  create: () => PostgresConnection,
  channel: string,
  wake: (payload?: string) => void,
  signal: AbortSignal,
): Promise<void> {
  let failures = 0;
  while (!signal.aborted) {
    const connection = create();
    const close = () => connection.close();
    signal.addEventListener('abort', close);
    try {
      await connection.connect();
      await connection.listen(channel, wake);
      failures = 0;
      wake();
      await pingUntilEnded(connection);
    } catch {
      // The server is down, or is a standby, which may refuse LISTEN until it is promoted.
    }
    signal.removeEventListener('abort', close);
    close();
    await sleep(backoffMs(failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS), undefined, { signal }).catch(
      () => {},
    );
  }
}

async function pingUntilEnded(connection: PostgresConnection): Promise<void> {
  const timer = setTimeout(() => {
    connection.run({ sql: 'SELECT 1', timeoutMs: PING_TIMEOUT_MS }).then(
      () => timer.refresh(),
      () => connection.close(),
    );
  }, PING_INTERVAL_MS);
  await connection.ended;
  clearTimeout(timer);
}
