import type { Json } from '../model/values.ts';

export type Resources = Record<string, unknown>;

/**
 * Shapes flat keys as i18next's own files do, so that `returnObjects` works. Each key also stays whole
 * at the top, where i18next looks when a key holds the separator or another key is in its way.
 * Where a key and a group have one name, the key takes the place.
 */
export class ResourceTree {
  root: Resources = {};
  /** As they are stored, by their flat key. */
  readonly texts = new Map<string, Json>();
  private readonly separator: string | false;
  /** Tells groups from values that are objects, and says how many members each has. */
  private readonly groupSizes = new WeakMap<object, number>();

  constructor(separator: string | false) {
    this.separator = separator;
  }

  set(key: string, value: Json): void {
    this.texts.set(key, value);
    // i18next may change what it is given, and stored values are frozen.
    this.put(this.root, key, typeof value === 'object' ? structuredClone(value) : value);
    this.nest(key);
  }

  /** `keysFrom` lists the keys that start with a text: those that this key kept out of a group can now form it. */
  delete(key: string, keysFrom: (start: string) => Iterable<string>): void {
    if (!this.texts.delete(key)) return;
    delete this.root[key];
    const names = this.namesIn(key);
    const groups = this.groupsAlong(names, false);
    for (let depth = groups.length - 1; depth >= 0 && names.length > 1; depth--) {
      const group = groups[depth]!;
      delete group[names[depth]!];
      if (depth === 0 || this.resize(group, -1) > 0) break;
    }
    if (this.separator === false) return;
    for (const below of keysFrom(key + this.separator)) if (this.texts.has(below)) this.nest(below);
  }

  private nest(key: string): void {
    const names = this.namesIn(key);
    const group = names.length > 1 ? this.groupsAlong(names, true).at(-1) : undefined;
    if (group) this.put(group, names.at(-1)!, this.root[key]);
  }

  /** The root and the groups that lead to the last name, or none if a key is in the way. */
  private groupsAlong(names: readonly string[], makesMissing: boolean): Resources[] {
    const groups = [this.root];
    for (const name of names.slice(0, -1)) {
      const owner = groups.at(-1)!;
      if (makesMissing && !Object.hasOwn(owner, name)) {
        const group = {};
        this.groupSizes.set(group, 0);
        this.put(owner, name, group);
      }
      if (!this.groupSizes.has(owner[name] as object)) return [];
      groups.push(owner[name] as Resources);
    }
    return groups;
  }

  private put(owner: Resources, name: string, value: unknown): void {
    if (owner !== this.root && !Object.hasOwn(owner, name)) this.resize(owner, 1);
    // An assignment to `__proto__` would set the prototype.
    Object.defineProperty(owner, name, { value, enumerable: true, writable: true, configurable: true });
  }

  private resize(group: Resources, change: number): number {
    const size = this.groupSizes.get(group)! + change;
    this.groupSizes.set(group, size);
    return size;
  }

  /** A full stop makes no group: with one for `Learn more.`, i18next would not fall back for `Learn more`. */
  private namesIn(key: string): string[] {
    const { separator } = this;
    if (separator === false) return [key];
    const names: string[] = [];
    for (const piece of key.split(separator)) {
      const isName = names.length === 0 || /^\S/.test(piece);
      names.push(isName ? piece : names.pop() + separator + piece);
    }
    return names;
  }
}
