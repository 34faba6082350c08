import { hash } from 'node:crypto';
import { posix } from 'node:path';
import type { Slots } from '@keyfall/sdk/internal';
import { folderOfAll } from './source.ts';

/** Some keys that one file gave to one pattern, and the hash of each value. */
export interface Page {
  slots: Slots;
  file: string;
  keys: string[];
  hashes: string[];
}

/** Eight characters of base64 are 48 bits, and a hash is only ever compared with those of its own entry. */
const HASH_LENGTH = 8;
const PAGE_CHARACTERS = 1_000_000;

export function hashOf(json: string): string {
  return hash('sha256', json, 'base64').slice(0, HASH_LENGTH);
}

/** The same folder may be imported under several patterns or prefixes, and each has a manifest of its own. */
export function scopeOf(slots: Slots, prefix: string): string {
  return hash('sha256', JSON.stringify([slots, prefix])).slice(0, 32);
}

/** The store derives the same id from the content. */
export function idOf(content: string): string {
  return hash('sha256', content);
}

export function encodePage({ slots, file, keys, hashes }: Page): string {
  return JSON.stringify({ slots, file, keys, hashes: hashes.join('') });
}

export function decodePage(content: string): Page {
  const { slots, file, keys, hashes }: Omit<Page, 'hashes'> & { hashes: string } = JSON.parse(content);
  const split = keys.map((_key, index) => hashes.slice(index * HASH_LENGTH, (index + 1) * HASH_LENGTH));
  return { slots, file, keys, hashes: split };
}

/** Gathers one pattern's part of a manifest. The same entries in the same order give the same pages. */
export class PageWriter {
  readonly pages: Page[] = [];
  private readonly slots: Slots;
  private readonly open = new Map<string, { page: Page; characters: number }>();

  constructor(slots: Slots) {
    this.slots = slots;
  }

  add(file: string, key: string, valueHash: string): void {
    let open = this.open.get(file);
    if (!open || open.characters > PAGE_CHARACTERS) {
      open = { page: { slots: this.slots, file, keys: [], hashes: [] }, characters: 0 };
      this.open.set(file, open);
      this.pages.push(open.page);
    }
    open.page.keys.push(key);
    open.page.hashes.push(valueHash);
    open.characters += key.length + HASH_LENGTH;
  }
}

/**
 * A source keeps its name when its folder moves. It has moved if none of the recorded files is read now,
 * and one of them turns up, for the same pattern, at the same place in another folder.
 */
export function followMove(recorded: Page[], read: readonly Pick<Page, 'slots' | 'file'>[]): Page[] {
  const files = new Set(read.map(({ file }) => file));
  if (recorded.length === 0 || files.size === 0 || recorded.some(({ file }) => files.has(file)))
    return recorded;
  const from = folderOfAll(recorded.map(({ file }) => file));
  const to = folderOfAll([...files]);
  const moved = recorded.map((page) => ({ ...page, file: posix.join(to, posix.relative(from, page.file)) }));
  const describe = ({ slots, file }: Pick<Page, 'slots' | 'file'>): string => JSON.stringify([slots, file]);
  const present = new Set(read.map(describe));
  return moved.some((page) => present.has(describe(page))) ? moved : recorded;
}
