import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Connection } from 'pg';

const REQUEST_TIMEOUT_MS = 5000;
const REPEAT_MS = 200;

/** What `pg` has for this and leaves out of its types. Its own `cancel` knows neither TLS nor failure. */
interface Internals {
  processID: number;
  secretKey: number;
  sslNegotiation: string;
}

interface Wire extends Connection {
  connect(portOrPath: number | string, host?: string): void;
  requestSsl(): void;
  cancel(processId: number, secretKey: number): void;
}

/**
 * Asks the server to cancel what `client` runs, until `running` settles: a request that overtakes its
 * statement is ignored. Resolves once no request is on its way, so none can hit a later statement.
 */
export async function cancelUntilSettled(
  client: Client,
  createSpare: () => Client,
  running: Promise<unknown>,
): Promise<void> {
  const settled = running.then(
    () => true,
    () => true,
  );
  do await requestCancel(client as Client & Internals, createSpare().connection as Wire);
  while (!(await Promise.race([settled, sleep(REPEAT_MS, false)])));
}

/** The request travels on a connection of its own, which the server closes once it has acted. */
function requestCancel(client: Client & Internals, wire: Wire): Promise<void> {
  const { host, port, ssl, sslNegotiation, processID, secretKey } = client;
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      wire.stream.destroy();
      resolve();
    };
    const timer = setTimeout(end, REQUEST_TIMEOUT_MS);
    wire.on('error', end).on('end', end);
    wire.on(ssl ? 'sslconnect' : 'connect', () => wire.cancel(processID, secretKey));
    if (ssl && sslNegotiation !== 'direct') wire.on('connect', () => wire.requestSsl());
    if (host.startsWith('/')) wire.connect(`${host}/.s.PGSQL.${port}`);
    else wire.connect(port, host);
  });
}
