const MAX_BLOCK_TEXTS = 512;

/** The first index below `length` for which `isBefore` is false, or `length`. */
export function firstNotBefore(length: number, isBefore: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A sorted set of strings. It is kept in short blocks, so that no call takes long however many there are. */
export class SortedTexts {
  /** None is empty. */
  private readonly blocks: string[][] = [];

  add(text: string): void {
    const { block, blockIndex, index } = this.locate(text);
    if (!block) this.blocks.push([text]);
    if (!block || block[index] === text) return;
    block.splice(index, 0, text);
    if (block.length > MAX_BLOCK_TEXTS)
      this.blocks.splice(blockIndex + 1, 0, block.splice(MAX_BLOCK_TEXTS / 2));
  }

  delete(text: string): void {
    const { block, blockIndex, index } = this.locate(text);
    if (block?.[index] !== text) return;
    block.splice(index, 1);
    if (block.length === 0) this.blocks.splice(blockIndex, 1);
  }

  /** The texts that sort after one, or all. The set must not change while they are read. */
  *after(text?: string): Generator<string, void, void> {
    let { blockIndex, index } = text === undefined ? { blockIndex: 0, index: 0 } : this.locate(text);
    for (; blockIndex < this.blocks.length; blockIndex++, index = 0) {
      const block = this.blocks[blockIndex]!;
      for (; index < block.length; index++) if (block[index] !== text) yield block[index]!;
    }
  }

  /** Where a text is, or belongs. */
  private locate(text: string): { block: string[] | undefined; blockIndex: number; index: number } {
    const { blocks } = this;
    const blockIndex = firstNotBefore(blocks.length - 1, (each) => blocks[each]!.at(-1)! < text);
    const block = blocks[blockIndex];
    return { block, blockIndex, index: firstNotBefore(block?.length ?? 0, (each) => block![each]! < text) };
  }
}
