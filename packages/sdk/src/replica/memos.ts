import type { Json } from '../model/values.ts';

/** Memos only pay while they stay in the processor's nearer caches, and a change to a key visits each. */
const MAX_CELLS = 2 ** 18;
const MAX_MEMOS = 64;

/** The answer for each key id, or nothing until it is known. */
export type Memo = (Json | undefined)[];

/** Views that live long, such as one for each locale, share a memo for their signature (`catalog` benchmarks). */
export class Memos {
  private readonly bySignature = new Map<number, Memo>();
  private cells = 0;
  private hasTooManyViews = false;
  private readonly voidQueries: () => void;

  /** `voidQueries` is called when memos that were handed out no longer hold. */
  constructor(voidQueries: () => void) {
    this.voidQueries = voidQueries;
  }

  /** Once there are too many long-lived views for all to have one, none has. */
  memoFor(signature: number, highestKeyId: number): Memo | undefined {
    const { bySignature } = this;
    if (this.hasTooManyViews || bySignature.has(signature)) return bySignature.get(signature);
    const size = highestKeyId + (highestKeyId >> 3) + 64;
    this.cells += size;
    this.hasTooManyViews = bySignature.size === MAX_MEMOS || this.cells > MAX_CELLS;
    if (this.hasTooManyViews) this.clear();
    else bySignature.set(signature, new Array(size).fill(undefined));
    return bySignature.get(signature);
  }

  drop(keyId: number): void {
    for (const memo of this.bySignature.values()) if (keyId < memo.length) memo[keyId] = undefined;
  }

  clear(): void {
    this.bySignature.clear();
    this.cells = 0;
    this.voidQueries();
  }
}
