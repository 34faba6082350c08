import { isUtf8 } from 'node:buffer';
import { isPlainObject } from '../model/checks.ts';
import { KeyfallError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';

/* frame   payload length (32 bits, big-endian) | kind (8 bits) | payload */
const HEADER_BYTES = 5;
const JSON_KIND = 0x4a;
const BYTES_KIND = 0x42;

/** The largest batch, with room for its envelope. */
const MAX_PAYLOAD_BYTES = LIMITS.batchBytes + 2 ** 16;

export function encodeMessage(message: object): Buffer {
  return encodeJson(JSON.stringify(message));
}

export function encodeJson(json: string): Buffer {
  const length = Buffer.byteLength(json);
  if (length > MAX_PAYLOAD_BYTES) {
    throw new KeyfallError('LIMIT_EXCEEDED', 'One message may hold at most 64 MiB. Ask for less at a time.');
  }
  const frame = withHeader(Buffer.allocUnsafe(HEADER_BYTES + length), length, JSON_KIND);
  frame.write(json, HEADER_BYTES);
  return frame;
}

/** Header and payload stay apart, so that many sockets can share the payload without a copy. */
export function encodeBytes(payload: Uint8Array): Uint8Array[] {
  return [withHeader(Buffer.allocUnsafe(HEADER_BYTES), payload.length, BYTES_KIND), payload];
}

function withHeader(frame: Buffer, length: number, kind: number): Buffer {
  frame.writeUInt32BE(length);
  frame[4] = kind;
  return frame;
}

/** Turns a stream, cut at any bytes, back into messages. The payload of a bytes frame comes out as it arrives. */
export class FrameReader<Message> {
  private readonly chunks: Buffer[] = [];
  private buffered = 0;
  private kind: number | undefined;
  private unread = 0;

  get isBetweenFrames(): boolean {
    return this.kind === undefined && this.buffered === 0;
  }

  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
  }

  /** Returns nothing until more has been pushed. After it throws, the stream is lost. */
  next(): Message | Buffer | undefined {
    if (this.kind === undefined) {
      if (this.buffered < HEADER_BYTES) return undefined;
      this.readHeader(this.take(HEADER_BYTES));
    }
    if (this.kind === BYTES_KIND) {
      if (this.buffered === 0) return undefined;
      const piece = this.take(Math.min(this.unread, this.chunks[0]!.length));
      this.unread -= piece.length;
      if (this.unread === 0) this.kind = undefined;
      return piece;
    }
    if (this.buffered < this.unread) return undefined;
    this.kind = undefined;
    return parseMessage(this.take(this.unread)) as Message;
  }

  private readHeader(header: Buffer): void {
    this.unread = header.readUInt32BE();
    this.kind = header[4];
    if (this.kind !== JSON_KIND && this.kind !== BYTES_KIND)
      throw protocolError('a frame of an unknown kind');
    if (this.unread === 0) throw protocolError('an empty frame');
    if (this.unread > MAX_PAYLOAD_BYTES) throw protocolError('a frame over the limit of 64 MiB');
  }

  private take(length: number): Buffer {
    let count = 0;
    let covered = 0;
    while (covered < length) covered += this.chunks[count++]!.length;
    const taken = this.chunks.splice(0, count);
    const last = taken[count - 1]!;
    if (covered > length) this.chunks.unshift(last.subarray(last.length - (covered - length)));
    this.buffered -= length;
    return count === 1 ? last.subarray(0, length) : Buffer.concat(taken, length);
  }
}

function parseMessage(payload: Buffer): unknown {
  if (!isUtf8(payload)) throw protocolError('text that is not UTF-8');
  try {
    const message: unknown = JSON.parse(payload.toString());
    if (isPlainObject(message)) return message;
  } catch {
    // The parser's own message would quote the payload, which may hold values.
  }
  throw protocolError('a frame that is not a JSON object');
}

export function protocolError(received: string): KeyfallError {
  return new KeyfallError(
    'PROTOCOL_ERROR',
    `Received ${received}. Check that both ends of the socket are Keyfall.`,
  );
}
