// Bounds the memory of answers that their readers have yet to take.
import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyReply, onSendHookHandler } from 'fastify';

/** The kernel takes a smaller answer off the agent's hands at once. */
export const LARGE_BYTES: number = 2 ** 18;
const MAX_HELD_BYTES = 192 * 2 ** 20;
/** While others are being refused, a reader that has had this long is cut off. */
const READ_WITHIN_MS = 30_000;

interface Held {
  bytes: number;
  /** With the time at which each began. */
  readers: Map<FastifyReply, number>;
}

/** Calls back once, when the answer has been sent or its connection has closed. */
export function whenFinished({ raw, request }: FastifyReply, finish: () => void): void {
  // An answer that is queued behind another on its connection gets no event of its own when that closes.
  const { socket } = request.raw;
  const done = (): void => {
    raw.off('close', done);
    socket.off('close', done);
    finish();
  };
  if (socket.destroyed) queueMicrotask(finish);
  else for (const emitter of [raw, socket.setMaxListeners(0)]) emitter.on('close', done);
}

export class LargeAnswers {
  /** By the answer's buffer, which its readers share. Node copies a string for each reader. */
  private readonly held = new Map<object, Held>();
  private heldBytes = 0;

  /** Covers the routes that only read. The answer to a write is never refused, since the write has happened. */
  constructor(app: FastifyInstance) {
    const hold: onSendHookHandler = (_request, reply, payload, done) => {
      const size = (payload as { length?: number } | null | undefined)?.length ?? 0;
      if (size < LARGE_BYTES) return done(null, payload);
      const identity = typeof payload === 'string' ? reply : (payload as Buffer);
      const refusal = this.held.has(identity) ? undefined : this.refusal();
      if (refusal) {
        reply.removeHeader('etag');
        return done(refusal);
      }
      this.hold(reply, identity, size);
      done(null, payload);
    };
    app.addHook('onRoute', (route) => {
      if (route.method === 'GET' || route.config?.access === 'read')
        route.onSend = [...[route.onSend ?? []].flat(), hold];
    });
  }

  /** Why no further large answer can be sent now, if none can. */
  refusal(): KeyfallError | undefined {
    if (this.heldBytes < MAX_HELD_BYTES) return undefined;
    for (const { readers } of this.held.values()) {
      for (const [{ request }, since] of readers)
        if (performance.now() - since > READ_WITHIN_MS) request.raw.socket.destroy();
    }
    return new KeyfallError('AGENT_UNAVAILABLE', 'The agent is busy sending other large answers. Try again.');
  }

  private hold(reply: FastifyReply, identity: object, bytes: number): void {
    const held = this.held.get(identity) ?? { bytes, readers: new Map() };
    if (held.readers.size === 0) this.heldBytes += bytes;
    this.held.set(identity, held);
    held.readers.set(reply, performance.now());
    whenFinished(reply, () => {
      held.readers.delete(reply);
      if (held.readers.size > 0) return;
      this.held.delete(identity);
      this.heldBytes -= held.bytes;
    });
  }
}
