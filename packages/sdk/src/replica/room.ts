import type { Change } from '../model/entries.ts';
import type { Steps } from '../model/steps.ts';
import { wordsFor } from '../trie/arena.ts';
import type { Memory, Section } from '../trie/memory.ts';
import type { StringTable } from './string-table.ts';

/** More than most changes add to a section, apart from their key and value. */
const WORDS_PER_CHANGE = 32;
/** No more than this many changes are ever applied at once, so room for more is of no use. */
const MAX_CHANGES = 5000;

/**
 * A replica's spare room. Running out of it moves a whole section or rehashes a whole table, which in a
 * large replica is too long a step, so changes that might do so go to a clone that has grown in slices.
 */
export class Room {
  private readonly memory: Memory;
  private readonly records: Section;
  private readonly tables: readonly StringTable[];

  constructor(memory: Memory, records: Section, tables: readonly StringTable[]) {
    this.memory = memory;
    this.records = records;
    this.tables = tables;
  }

  suffices(changes: readonly Change[]): boolean {
    for (const section of this.memory.sections)
      if (section.isLarge && !section.hasRoomFor(this.wordsNeeded(section, changes))) return false;
    for (const table of this.tables) if (!table.hasRoomFor(changes.length)) return false;
    return true;
  }

  /** Nobody may read or change the replica between the steps. */
  *make(all: readonly Change[]): Steps<void> {
    const changes = all.slice(0, MAX_CHANGES);
    for (const table of this.tables) yield* table.makeRoomFor(changes.length);
    for (const section of this.memory.sections)
      if (section.isLarge) yield* section.makeRoomFor(this.wordsNeeded(section, changes));
  }

  /** A guess that is seldom too low. The arena rounds a block up by an eighth at most. */
  private wordsNeeded(section: Section, changes: readonly Change[]): number {
    let words = 16 * WORDS_PER_CHANGE;
    for (const { key, json } of changes) {
      if (json !== undefined)
        words += WORDS_PER_CHANGE + wordsFor(section === this.records ? Buffer.byteLength(json) : key.length);
    }
    return words + (words >> 3);
  }
}
