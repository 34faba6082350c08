import type { Memory, Section } from '../trie/memory.ts';

/** The root hangs where id 0 would have its right child; word 0 is the section's length. */
const ROOT = 1;

function priorityOf(id: number): number {
  const mixed = Math.imul(id ^ (id >>> 16), 0x85ebca6b);
  const remixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return remixed ^ (remixed >>> 16);
}

/**
 * A sorted set of ids: a treap whose links for id n are the words 2n and 2n + 1. Unlike a sorted
 * array, it takes an insertion without moving the rest.
 */
export class OrderedIds {
  private readonly links: Section;
  private readonly compare: (a: number, b: number) => number;

  /** `compare` must tell any two members apart, and keep its answer while they are members. */
  constructor(memory: Memory, compare: (a: number, b: number) => number) {
    this.links = memory.claim(2);
    this.compare = compare;
  }

  /** Roughly what the links take beyond the need, when this many ids are out of use. */
  wastedWords(freeIds: number): number {
    return this.links.words[ROOT] === 0 ? this.links.length : Math.min(this.links.length, 2 * freeIds);
  }

  add(id: number): void {
    this.links.extendTo(2 * id + 2);
    const links = this.links.words;
    const priority = priorityOf(id);
    let link = ROOT;
    while (links[link] !== 0 && priorityOf(links[link]!) > priority) link = this.linkToward(links[link]!, id);

    // The subtree that the id displaces splits into its two children.
    let rest = links[link]!;
    links[link] = id;
    let lower = 2 * id;
    let higher = 2 * id + 1;
    while (rest !== 0) {
      const next = this.linkToward(rest, id);
      if (next & 1) {
        links[lower] = rest;
        lower = next;
      } else {
        links[higher] = rest;
        higher = next;
      }
      rest = links[next]!;
    }
    links[lower] = 0;
    links[higher] = 0;
  }

  remove(id: number): void {
    const links = this.links.words;
    let link = ROOT;
    while (links[link] !== id) link = this.linkToward(links[link]!, id);
    let lower = links[2 * id]!;
    let higher = links[2 * id + 1]!;
    while (lower !== 0 && higher !== 0) {
      if (priorityOf(lower) > priorityOf(higher)) {
        links[link] = lower;
        link = 2 * lower + 1;
        lower = links[link]!;
      } else {
        links[link] = higher;
        link = 2 * higher;
        higher = links[link]!;
      }
    }
    links[link] = lower || higher;
  }

  /** The smallest id, or 0. */
  first(): number {
    const links = this.links.words;
    let id = links[ROOT]!;
    while (id !== 0 && links[2 * id] !== 0) id = links[2 * id]!;
    return id;
  }

  /** Visits ids in order, from the first that is not `isBefore`, until `visit` returns false. */
  scan(isBefore: (id: number) => boolean, visit: (id: number) => boolean): void {
    const links = this.links.words;
    const pending: number[] = [];
    for (let id = links[ROOT]!; id !== 0; ) {
      const before = isBefore(id);
      if (!before) pending.push(id);
      id = links[2 * id + Number(before)]!;
    }
    for (let id = pending.pop(); id !== undefined && visit(id); id = pending.pop()) {
      for (let next = links[2 * id + 1]!; next !== 0; next = links[2 * next]!) pending.push(next);
    }
  }

  private linkToward(from: number, id: number): number {
    return 2 * from + (this.compare(id, from) > 0 ? 1 : 0);
  }
}
