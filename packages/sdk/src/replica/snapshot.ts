import { crc32 } from 'node:zlib';
import { type Domain, domainsToJson, parseDomainsInSteps } from '../model/domains.ts';
import { KeyfallError } from '../model/errors.ts';
import { runAtOnce, type Steps } from '../model/steps.ts';
import type { Translations } from '../model/translations.ts';
import { MAX_SECTION_WORDS, Memory, roomFor } from '../trie/memory.ts';
import { Replica } from './replica.ts';

/** Raise this with any change to a section's layout or to the order of sections. */
const SNAPSHOT_FORMAT = 2;
const PIECE_BYTES = 2 ** 20;

/** Describes the bytes of a snapshot, which are a replica's sections one after another. */
export interface SnapshotLayout {
  format: number;
  domains: readonly Domain[];
  translations?: Translations | undefined;
  sectionWords: number[];
  /** CRC-32 of the fields above as a JSON array, and then of the bytes. */
  checksum: number;
}

export interface Snapshot {
  layout: SnapshotLayout;
  pieces: Uint8Array<ArrayBuffer>[];
}

function checksumOf({
  format,
  domains,
  translations,
  sectionWords,
}: Omit<SnapshotLayout, 'checksum'>): number {
  return crc32(
    `[${format},${domainsToJson(domains)},${JSON.stringify([translations, sectionWords]).slice(1)}`,
  );
}

/** The JSON of an object that has these fields and the layout. */
export function withLayoutJson(fields: object, { domains, ...rest }: SnapshotLayout): string {
  const layout = `{"domains":${domainsToJson(domains)},${JSON.stringify(rest).slice(1)}`;
  return `${JSON.stringify(fields).slice(0, -1)},"layout":${layout}}`;
}

/** Makes a copy that later changes do not touch. The replica must not change between the steps. */
export function* copyReplica(replica: Replica): Steps<Snapshot> {
  const { sections } = replica.memory;
  const described = {
    format: SNAPSHOT_FORMAT,
    domains: replica.domains,
    translations: replica.translations,
    sectionWords: sections.map(({ length }) => length),
  };
  let checksum = checksumOf(described);
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  for (const { bytes, length } of sections) {
    for (let start = 0; start < 4 * length; start += PIECE_BYTES) {
      const piece = new Uint8Array(bytes.subarray(start, Math.min(start + PIECE_BYTES, 4 * length)));
      checksum = crc32(piece, checksum);
      pieces.push(piece);
      yield;
    }
  }
  return { layout: { ...described, checksum }, pieces };
}

export function bytesIn({ pieces }: Snapshot): number {
  return pieces.reduce((bytes, { length }) => bytes + length, 0);
}

export function takeSnapshot(replica: Replica): Snapshot {
  return runAtOnce(copyReplica(replica));
}

export function* loadSnapshot({ layout, pieces }: Snapshot): Steps<Replica> {
  const loader = yield* SnapshotLoader.open(layout);
  for (const piece of pieces) yield loader.write(piece);
  return loader.finish();
}

/** Copies a snapshot's bytes into place as they arrive, in pieces of any size. */
export class SnapshotLoader {
  private readonly layout: SnapshotLayout;
  private readonly sections: Int32Array<ArrayBuffer>[] = [];
  /** A section starts with its own length. That arrives here first, so a damaged size takes no memory. */
  private readonly firstWord = new Int32Array(1);
  private unfilled: Uint8Array = new Uint8Array(this.firstWord.buffer);
  private checksum: number;

  /** Like the constructor, for a layout whose domains may have very many parents. */
  static *open(layout: SnapshotLayout): Steps<SnapshotLoader> {
    if (layout?.format !== SNAPSHOT_FORMAT) return new SnapshotLoader(layout);
    return new SnapshotLoader({ ...layout, domains: yield* domainsOf(layout) });
  }

  constructor(layout: SnapshotLayout) {
    if (layout?.format !== SNAPSHOT_FORMAT) {
      throw corrupt('it has another format. Use the same release of Keyfall for the agent and the SDK');
    }
    const isLength = (words: number): boolean =>
      Number.isInteger(words) && words > 0 && words <= MAX_SECTION_WORDS;
    if (!Array.isArray(layout.sectionWords) || !layout.sectionWords.every(isLength)) {
      throw corrupt('its section sizes are not valid');
    }
    this.layout = { ...layout, domains: runAtOnce(domainsOf(layout)) };
    this.checksum = checksumOf(this.layout);
  }

  get isComplete(): boolean {
    return this.unfilled.length === 0;
  }

  write(bytes: Uint8Array): void {
    this.checksum = crc32(bytes, this.checksum);
    for (let offset = 0; offset < bytes.length; ) {
      if (this.isComplete) throw corrupt('it is longer than announced');
      const piece = bytes.subarray(offset, offset + this.unfilled.length);
      this.unfilled.set(piece);
      this.unfilled = this.unfilled.subarray(piece.length);
      offset += piece.length;
      if (this.unfilled.length === 0 && this.unfilled.buffer === this.firstWord.buffer) this.startSection();
      if (this.unfilled.length === 0 && this.sections.length < this.layout.sectionWords.length)
        this.unfilled = new Uint8Array(this.firstWord.buffer);
    }
  }

  finish(): Replica {
    if (!this.isComplete) throw corrupt('it is cut short');
    if (this.checksum !== this.layout.checksum) throw corrupt('its checksum does not match');
    const replica = new Replica(this.layout.domains, new Memory(this.sections));
    replica.translations = this.layout.translations;
    return replica;
  }

  private startSection(): void {
    const length = this.layout.sectionWords[this.sections.length];
    if (length === undefined || length !== this.firstWord[0])
      throw corrupt('a section is not as long as announced');
    const words = new Int32Array(roomFor(length));
    words[0] = length;
    this.sections.push(words);
    this.unfilled = new Uint8Array(words.buffer, 4, 4 * (length - 1));
  }
}

function* domainsOf(layout: SnapshotLayout): Steps<readonly Domain[]> {
  try {
    return yield* parseDomainsInSteps(layout.domains);
  } catch {
    throw corrupt('its domains are not valid');
  }
}

function corrupt(reason: string): KeyfallError {
  return new KeyfallError('CORRUPT_SNAPSHOT', `The snapshot cannot be used: ${reason}.`);
}
