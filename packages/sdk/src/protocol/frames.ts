import { isUtf8 } from 'node:buffer';
import { isPlainObject } from '../model/checks.ts';
import { KeyfallError } from '../model/errors.ts';
import { parseInSteps } from '../model/json-steps.ts';
import { LIMITS } from '../model/limits.ts';
import { runAtOnce, runInSlices, type Steps } from '../model/steps.ts';

/* frame   payload length (32 bits, big-endian) | kind (8 bits) | payload */
const HEADER_BYTES = 5;
const JSON_KIND = 0x4a;
const BYTES_KIND = 0x42;

/** The largest batch, with room for its envelope. */
const MAX_PAYLOAD_BYTES = LIMITS.batchBytes + 2 ** 16;
/** Parsing this much takes a millisecond or two. */
const MAX_BYTES_PARSED_AT_ONCE = 2 ** 18;

export function encodeMessage(message: object): Buffer {
  return encodeJson(JSON.stringify(message));
}

export function encodeJson(json: string): Buffer {
  const length = checkLength(Buffer.byteLength(json));
  const frame = withHeader(Buffer.allocUnsafe(HEADER_BYTES + length), length, JSON_KIND);
  frame.write(json, HEADER_BYTES);
  return frame;
}

/** The frame of a JSON text that comes in parts, which are not copied. */
export function encodeJsonParts(parts: readonly Uint8Array[]): Uint8Array[] {
  const length = checkLength(parts.reduce((sum, part) => sum + part.length, 0));
  return [withHeader(Buffer.allocUnsafe(HEADER_BYTES), length, JSON_KIND), ...parts];
}

function checkLength(length: number): number {
  if (length <= MAX_PAYLOAD_BYTES) return length;
  throw new KeyfallError('LIMIT_EXCEEDED', 'One message may hold at most 64 MiB. Ask for less at a time.');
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
    return this.read((chunks) => runAtOnce(parseLargeMessage<Message>(chunks)));
  }

  /** Like `next`, but a large message is parsed in slices, and comes as a promise. */
  nextInSlices(): Message | Promise<Message> | Buffer | undefined {
    return this.read((chunks) => runInSlices(parseLargeMessage<Message>(chunks)));
  }

  private read<Large>(parseLarge: (chunks: Buffer[]) => Large): Message | Large | Buffer | undefined {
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
    if (this.unread > MAX_BYTES_PARSED_AT_ONCE) return parseLarge(this.takeChunks(this.unread));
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
    const taken = this.takeChunks(length);
    return taken.length === 1 ? taken[0]! : Buffer.concat(taken, length);
  }

  private takeChunks(length: number): Buffer[] {
    let count = 0;
    let covered = 0;
    while (covered < length) covered += this.chunks[count++]!.length;
    const taken = this.chunks.splice(0, count);
    const last = taken[count - 1]!;
    if (covered > length) {
      const cut = last.length - (covered - length);
      this.chunks.unshift(last.subarray(cut));
      taken[count - 1] = last.subarray(0, cut);
    }
    this.buffered -= length;
    return taken;
  }
}

function parseMessage(payload: Buffer): unknown {
  checkUtf8(payload);
  try {
    return checkObject(JSON.parse(payload.toString()));
  } catch {
    throw notAnObject();
  }
}

function* parseLargeMessage<Message>(chunks: Buffer[]): Steps<Message> {
  const payload = Buffer.allocUnsafe(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let filled = 0;
  let checked = 0;
  for (const chunk of chunks.splice(0)) {
    filled += chunk.copy(payload, filled);
    // The last character may go on in the next chunk, so it is checked with that one.
    let end = filled - 1;
    while (end > checked && (payload[end]! & 0xc0) === 0x80) end--;
    yield checkUtf8(payload.subarray(checked, end));
    checked = end;
  }
  checkUtf8(payload.subarray(checked));
  try {
    return checkObject(yield* parseInSteps(payload)) as Message;
  } catch {
    throw notAnObject();
  }
}

function checkUtf8(bytes: Buffer): void {
  if (!isUtf8(bytes)) throw protocolError('text that is not UTF-8');
}

function checkObject(message: unknown): unknown {
  if (isPlainObject(message)) return message;
  throw notAnObject();
}

/** It stands in for the parser's own error too, which would quote the payload and so perhaps a value. */
function notAnObject(): KeyfallError {
  return protocolError('a frame that is not a JSON object');
}

export function protocolError(received: string): KeyfallError {
  return new KeyfallError(
    'PROTOCOL_ERROR',
    `Received ${received}. Check that both ends of the socket are Keyfall.`,
  );
}
