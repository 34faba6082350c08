import type { Glob } from '../model/glob.ts';

/** The items that were added under one glob. It lasts, with its `glob`, for as long as it has any. */
export interface Group<Item> {
  readonly glob: Glob;
  readonly items: Set<Item>;
}

/** A node of a radix tree. Each but the root has a group, or at least two children. */
interface Node<Item> {
  /** The whole text from the root to here. */
  text: string;
  /** By the character code that follows `text`. */
  children: Map<number, Node<Item>> | undefined;
  exact: Group<Item> | undefined;
  prefix: Group<Item> | undefined;
}

/** Finds the globs that cover a key, in a time that depends on the key's length and not on their number. */
export class GlobIndex<Item> {
  private readonly root: Node<Item> = nodeFor('');
  private knownCover: Glob[] | undefined;

  /** The fewest of the globs that cover what all of them do. It is the same list until a glob comes or goes. */
  get cover(): readonly Glob[] {
    if (this.knownCover) return this.knownCover;
    const globs: Glob[] = [];
    const nodes = [this.root];
    for (const { prefix, exact, children } of nodes) {
      const widest = prefix ?? exact;
      if (widest) globs.push(widest.glob);
      if (children && !prefix) for (const child of children.values()) nodes.push(child);
    }
    this.knownCover = globs;
    return globs;
  }

  add(glob: Glob, item: Item): void {
    const node = this.pathTo(glob.text).at(-1)!;
    const kind = kindOfGlob(glob);
    if (!node[kind]) {
      node[kind] = { glob, items: new Set() };
      this.knownCover = undefined;
    }
    node[kind].items.add(item);
  }

  /** The item must have been added under this glob. */
  delete(glob: Glob, item: Item): void {
    const path = this.pathTo(glob.text);
    const kind = kindOfGlob(glob);
    const { items } = path.at(-1)![kind]!;
    items.delete(item);
    if (items.size > 0) return;
    path.at(-1)![kind] = undefined;
    this.knownCover = undefined;
    for (let node = path.pop()!; path.length > 0; node = path.pop()!) {
      const [child, second] = node.children?.values() ?? [];
      if (node.exact || node.prefix || second) return;
      const parent = path.at(-1)!;
      const code = node.text.charCodeAt(parent.text.length);
      if (child) parent.children!.set(code, child);
      else parent.children!.delete(code);
    }
  }

  /** Visits the groups whose glob covers the key, until `visit` returns true. Returns whether it did. */
  some(key: string, visit: (group: Group<Item>) => boolean): boolean {
    for (let node = this.root; ; ) {
      if (node.prefix && visit(node.prefix)) return true;
      const { length } = node.text;
      if (length === key.length) return node.exact !== undefined && visit(node.exact);
      const child = node.children?.get(key.charCodeAt(length));
      if (!child || commonLength(child.text, key, length) < child.text.length) return false;
      node = child;
    }
  }

  /** The nodes from the root to that of the text, which is made if it is missing. */
  private pathTo(text: string): Node<Item>[] {
    const path = [this.root];
    for (let node = this.root; node.text.length < text.length; node = path.at(-1)!) {
      const code = text.charCodeAt(node.text.length);
      node.children ??= new Map();
      let child = node.children.get(code) ?? nodeFor<Item>(text);
      const shared = commonLength(child.text, text, node.text.length);
      if (shared < child.text.length) {
        const children = new Map([[child.text.charCodeAt(shared), child]]);
        child = { ...nodeFor<Item>(text.slice(0, shared)), children };
      }
      node.children.set(code, child);
      path.push(child);
    }
    return path;
  }
}

function nodeFor<Item>(text: string): Node<Item> {
  return { text, children: undefined, exact: undefined, prefix: undefined };
}

function kindOfGlob({ isPrefix }: Glob): 'prefix' | 'exact' {
  return isPrefix ? 'prefix' : 'exact';
}

/** How far two texts agree, given that they do up to `known`. */
function commonLength(a: string, b: string, known: number): number {
  const most = Math.min(a.length, b.length);
  let length = known;
  while (length < most && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}
