import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';

const STATUS_LINE = Buffer.from('HTTP/1.1 ');

export function requestText(method: string, path: string, headers = '', body = ''): string {
  const length = body ? `content-length: ${Buffer.byteLength(body)}\r\n` : '';
  return `${method} ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\n${headers}${length}\r\n${body}`;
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
