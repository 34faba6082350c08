import type { Writable } from 'node:stream';

/** A client this far behind is cut off. It resumes from the log when it comes back. */
const MAX_BACKLOG_BYTES = 64 * 2 ** 20;
const MAX_STALL_MS = 30_000;
/** What a waiting frame costs beyond its bytes. */
const FRAME_OVERHEAD_BYTES = 200;

/** The frames that one client has yet to take. They are shared with other clients, never copied. */
export class Outbox {
  backlogBytes = 0;
  private readonly socket: Writable;
  private readonly onOverflow: () => void;
  private waiting: { frame: Uint8Array; cost: number }[] = [];
  private next = 0;
  private movedAt = 0;

  constructor(socket: Writable, onOverflow: () => void) {
    this.socket = socket;
    this.onOverflow = onOverflow;
    socket.on('drain', () => this.flush());
    socket.on('close', () => {
      this.waiting = [];
    });
  }

  send(frame: Uint8Array): void {
    this.enqueue(frame, frame.length + FRAME_OVERHEAD_BYTES);
  }

  /** A snapshot may be of any size, so it does not count as backlog. */
  sendSnapshot(frames: readonly Uint8Array[]): void {
    for (const frame of frames) this.enqueue(frame, 0);
  }

  /** Resolves to whether the client is still there, once it has taken what was sent. */
  async drained(): Promise<boolean> {
    const { socket } = this;
    while (socket.writableNeedDrain && !socket.destroyed) {
      await new Promise<void>((resolve) => {
        const done = (): void => {
          socket.off('drain', done).off('close', done);
          resolve();
        };
        socket.on('drain', done).on('close', done);
      });
    }
    return !socket.destroyed;
  }

  private enqueue(frame: Uint8Array, cost: number): void {
    const { socket } = this;
    if (socket.writableEnded || socket.destroyed) return;
    if (this.waiting.length === 0) {
      this.movedAt = performance.now();
      if (!socket.writableNeedDrain) {
        this.write(frame);
        return;
      }
    }
    if (this.backlogBytes > MAX_BACKLOG_BYTES || performance.now() - this.movedAt > MAX_STALL_MS) {
      this.onOverflow();
      return;
    }
    this.waiting.push({ frame, cost });
    this.backlogBytes += cost;
  }

  private flush(): void {
    this.movedAt = performance.now();
    while (this.next < this.waiting.length && !this.socket.writableNeedDrain) {
      const { frame, cost } = this.waiting[this.next++]!;
      this.backlogBytes -= cost;
      this.write(frame);
    }
    if (this.next * 2 < this.waiting.length) return;
    this.waiting = this.waiting.slice(this.next);
    this.next = 0;
  }

  /** Frames sent in one turn leave in one system call. */
  private write(frame: Uint8Array): void {
    const { socket } = this;
    if (socket.writableCorked === 0) {
      socket.cork();
      process.nextTick(() => socket.uncork());
    }
    socket.write(frame);
  }
}
