import { createHash } from 'node:crypto';

/** Each party has a stream of its own, so that timing cannot change who draws what. */
export class Random {
  private readonly seed: string;
  private draws = 0;

  constructor(seed: string) {
    this.seed = seed;
  }

  fork(name: string): Random {
    return new Random(`${this.seed}/${name}`);
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    const drawn = createHash('sha256')
      .update(`${this.seed}#${this.draws++}`)
      .digest()
      .readUInt32BE();
    return least + (drawn % (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)];
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0]);
  }
}
