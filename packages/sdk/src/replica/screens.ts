import type { Json } from '../model/values.ts';
import { MARK_WORDS, type Marks } from '../trie/layout.ts';
import { Section } from '../trie/memory.ts';

/*
 * Most reads of a setting end at its default. A key's screen proves that in four words, with no walk
 * and no list (`lookup` benchmarks). Each pattern sets the mark of one of its values, so a query that
 * has none of those marks can match only the default.
 */
export class Screens {
  /** By key id. Starting with `undefined` keeps V8 from unboxing numbers, which would make reads allocate. */
  private readonly defaults: (Json | undefined)[] = [undefined];
  private readonly section = new Section();

  /** The key's default, if a query with these marks can match nothing else. */
  pass(keyId: number, first: number, second: number, third: number, fourth: number): Json | undefined {
    const value = this.defaults[keyId];
    if (value === undefined) return undefined;
    const { words } = this.section;
    const at = keyId * MARK_WORDS;
    const shared =
      (words[at]! & first) | (words[at | 1]! & second) | (words[at | 2]! & third) | (words[at | 3]! & fourth);
    return shared === 0 ? value : undefined;
  }

  set(keyId: number, marks: Marks, defaultValue: Json): void {
    this.section.extendTo((keyId + 1) * MARK_WORDS);
    this.section.words.set(marks, keyId * MARK_WORDS);
    // A store far past the end would turn the array into a dictionary.
    if (keyId >= this.defaults.length) this.defaults.length = keyId + 1;
    this.defaults[keyId] = defaultValue;
  }

  drop(keyId: number): void {
    if (keyId < this.defaults.length) this.defaults[keyId] = undefined;
  }
}
