import { createServer, type Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { KeyfallError } from '@keyfall/sdk/internal';
import { describeForLog } from '../../database/errors.ts';
import { listenPrivately } from '../../system/listen.ts';
import { Connection, type Host } from './connection.ts';
import type { AgentStatus } from './methods.ts';

const BEAT_MS = 1000;

/** Serves snapshots, deltas and calls on the Unix socket. */
export class SocketServer {
  private readonly server: Server;
  private readonly host: Host;
  private readonly connections = new Set<Connection>();
  private beatTimer: NodeJS.Timeout | undefined;

  constructor(host: Omit<Host, 'listClients'>) {
    this.host = { ...host, listClients: () => this.listClients() };
    this.server = createServer((socket) => {
      const connection = new Connection(socket, this.host);
      this.connections.add(connection);
      socket.on('close', () => this.connections.delete(connection));
    });
  }

  async listen(path: string, group: string | undefined): Promise<void> {
    await listenPrivately(this.server, path, group);
    this.server.on('error', (error) =>
      this.host.log.error({ error: describeForLog(error) }, 'A client could not be accepted'),
    );
    this.beatTimer = setInterval(() => {
      for (const connection of this.connections) connection.beat();
    }, BEAT_MS);
  }

  /** Gives the calls under way until the deadline to be answered. Clients send the rest to the next agent. */
  async close(
    graceMs: number,
    reason = new KeyfallError('AGENT_UNAVAILABLE', 'The agent has stopped. Start it again.'),
  ): Promise<void> {
    clearInterval(this.beatTimer);
    const closed = new Promise((resolve) => this.server.close(resolve));
    // A busy client would otherwise never be without a call.
    for (const connection of this.connections) connection.stopTakingCalls();
    for (const deadline = performance.now() + graceMs; performance.now() < deadline; await sleep(5)) {
      if ([...this.connections].every(({ openCalls }) => openCalls === 0)) break;
    }
    for (const connection of this.connections) {
      const { openCalls: calls, pid } = connection;
      if (calls > 0 && graceMs > 0) this.host.log.warn({ pid, calls }, 'Calls were cut short');
      connection.dismiss(reason);
    }
    await closed;
  }

  listClients(): AgentStatus['clients'] {
    return [...this.connections].flatMap(({ subscription, actor, pid, outbox }) =>
      subscription ? [{ namespace: subscription.name, actor, pid, backlogBytes: outbox.backlogBytes }] : [],
    );
  }
}
