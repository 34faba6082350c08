import { equal } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { createConnection, type Socket } from 'node:net';
import { cli, type Store } from '../stores/store.ts';

const STATUS_LINE = Buffer.from('HTTP/1.1 ');

export function requestText(method: string, path: string, headers = '', body = ''): string {
  const length = body ? `content-length: ${Buffer.byteLength(body)}\r\n` : '';
  return `${method} ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\n${headers}${length}\r\n${body}`;
}

/** The header's value for a new token that may do anything, perhaps in only one namespace. */
export async function authorize(store: Pick<Store, 'socket'>, namespace?: string): Promise<string> {
  const limit = namespace === undefined ? [] : ['--namespace', namespace];
  return `Bearer ${(await cli(store, 'token', 'create', randomUUID(), '--role', 'admin', ...limit)).trim()}`;
}

/** An ordinary client, which keeps its connection and reads each answer. */
export class Caller {
  private readonly agent = new Agent({ keepAlive: true });

  constructor(
    private readonly port: number,
    private readonly authorization: string,
  ) {}

  /** Resolves to the body or, of a stream of events, to its first piece. */
  async send(method: string, path: string, body = ''): Promise<string> {
    const { agent, port, authorization } = this;
    const headers = { authorization, 'content-length': Buffer.byteLength(body) };
    const sent = request({ host: '127.0.0.1', port, agent, method, path, headers }).end(body);
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    let text = '';
    for await (const piece of response.setEncoding('utf8')) {
      text += piece;
      if (response.headers['content-type'] === 'text/event-stream') break;
    }
    equal(response.statusCode, 200, `${method} ${path} answered: ${text.slice(0, 200)}`);
    return text;
  }

  close(): void {
    this.agent.destroy();
  }
}

/** A connection that only counts answers, so that the server and not the client sets the pace. */
export class LeanConnection {
  private readonly socket: Socket;
  private unanswered = 0;
  /** The end of the last chunk, in case a status line was cut in two. */
  private tail: Buffer = Buffer.alloc(0);
  private waiter: { resolve(): void; reject(error: Error): void } | undefined;

  static async open(port: number): Promise<LeanConnection> {
    const socket = createConnection(port, '127.0.0.1').setNoDelay();
    await once(socket, 'connect');
    return new LeanConnection(socket);
  }

  private constructor(socket: Socket) {
    this.socket = socket;
    socket.on('data', (chunk) => this.count(chunk)).on('error', (error) => this.waiter?.reject(error));
  }

  /** Sends requests back to back, and rejects unless each gets a 200. */
  exchange(requests: Buffer | string, count: number): Promise<void> {
    this.unanswered = count;
    this.socket.write(requests);
    return new Promise((resolve, reject) => {
      this.waiter = { resolve, reject };
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private count(chunk: Buffer): void {
    const bytes = Buffer.concat([this.tail, chunk]);
    const needed = STATUS_LINE.length + 3;
    for (
      let at = bytes.indexOf(STATUS_LINE);
      at >= 0 && at + needed <= bytes.length;
      at = bytes.indexOf(STATUS_LINE, at + 1)
    ) {
      const status = bytes.toString('latin1', at + STATUS_LINE.length, at + needed);
      if (status !== '200') this.waiter?.reject(new Error(`The server answered ${status}.`));
      if (--this.unanswered === 0) this.waiter?.resolve();
    }
    this.tail = bytes.subarray(1 - needed);
  }
}
