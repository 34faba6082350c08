// The `change` events of a delta, encoded once for all streams, whatever their globs.
import {
  covers,
  type Delta,
  type Domain,
  formatPattern,
  type Glob,
  type Steps,
  versionAt,
} from '@keyfall/sdk/internal';
import { LRUCache } from 'lru-cache';
import { firstNotBefore, SortedTexts } from '../../../system/sorted-texts.ts';

/** Past either of these, reading afresh costs a client less than the event would. */
const MAX_CHANGES = 50_000;
const MAX_CHARACTERS = 16 * 2 ** 20;
const KEPT_BYTES = 64 * 2 ** 20;
const OVERHEAD_BYTES = 500;
const CHANGES_PER_STEP = 64;

/** A delta's changes as JSON, sorted by key, which makes those under any glob one run of the bytes. */
export class EncodedChanges {
  readonly bytes: Buffer;
  private readonly keys: string[];
  /** Where each key's changes start, and lastly the end. A comma follows every change. */
  private readonly offsets: number[];

  constructor(keys: string[], offsets: number[], bytes: Buffer) {
    this.keys = keys;
    this.offsets = offsets;
    this.bytes = bytes;
  }

  /** The members of a JSON list. They are not copied. */
  under(glob: Glob): Buffer | undefined {
    const { keys, offsets } = this;
    const first = firstNotBefore(keys.length, (index) => keys[index]! < glob.text);
    const end = firstNotBefore(keys.length, (index) => index < first || covers(glob, keys[index]!));
    return first === end ? undefined : this.bytes.subarray(offsets[first], offsets[end]! - 1);
  }
}

/** Kept by position, since each stream that replays the log reads its own copy of a delta. */
export class ChangeEncoder {
  private readonly known = new LRUCache<string, EncodedChanges | 'too large'>({
    maxSize: KEPT_BYTES,
    sizeCalculation: (changes) => OVERHEAD_BYTES + (changes === 'too large' ? 0 : changes.bytes.length),
  });

  /** `id` names the namespace and the delta's position. */
  *encode(id: string, delta: Delta, domains: readonly Domain[]): Steps<EncodedChanges | 'too large'> {
    const known = this.known.get(id);
    if (known) return known;
    const encoded = yield* encode(delta, domains);
    this.known.set(id, encoded);
    return encoded;
  }

  forget(): void {
    this.known.clear();
  }
}

function* encode(delta: Delta, domains: readonly Domain[]): Steps<EncodedChanges | 'too large'> {
  if (delta.changes.length > MAX_CHANGES) return 'too large';
  const version = versionAt(delta);
  const textsByKey = new Map<string, string[]>();
  const sorted = new SortedTexts();
  let characters = 0;
  let size = 0;
  for (const [index, { key, slots, changeSet, json, expiresAt }] of delta.changes.entries()) {
    const place = { key, pattern: formatPattern(slots, domains), changeSet };
    let text = JSON.stringify({ action: json === undefined ? 'delete' : 'set', ...place });
    if (json !== undefined) {
      const rest = JSON.stringify({ version, expiresAt: expiresAt && new Date(expiresAt) });
      // JSON that plain SQL stored may have line breaks between its members, which would end the event's line.
      text = `${text.slice(0, -1)},"value":${json.replace(/[\r\n]+/g, ' ')},${rest.slice(1)}`;
    }
    characters += text.length;
    if (characters > MAX_CHARACTERS) return 'too large';
    size += Buffer.byteLength(text) + 1;
    if (textsByKey.get(key)?.push(text) === undefined) textsByKey.set(key, [text]);
    sorted.add(key);
    if (index % CHANGES_PER_STEP === 0) yield;
  }

  const bytes = Buffer.allocUnsafe(size);
  const keys = [...sorted.after()];
  const offsets = [0];
  let at = 0;
  for (const key of keys) {
    for (const text of textsByKey.get(key)!) at += bytes.write(`${text},`, at);
    if (offsets.push(at) % CHANGES_PER_STEP === 0) yield;
  }
  return new EncodedChanges(keys, offsets, bytes);
}
