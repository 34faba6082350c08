import type { Json } from '../model/values.ts';

export type Resources = Record<string, unknown>;

/**
 * Shapes flat keys as i18next's own files do, so that `returnObjects` works. Each key also stays whole
 * at the top, where i18next looks when a key holds the separator or another key is in its way.
 */
export function toResources(texts: ReadonlyMap<string, Json>, separator: string | false): Resources {
  const resources: Resources = {};
  const branches = new Set<unknown>();
  const put = (owner: Resources, name: string, value: unknown): unknown =>
    Object.defineProperty(owner, name, { value, enumerable: true, writable: true, configurable: true })[name];

  // i18next may change what it is given, and stored values are frozen.
  for (const [key, value] of texts)
    put(resources, key, typeof value === 'object' ? structuredClone(value) : value);
  for (const key of separator === false ? [] : texts.keys()) {
    const names = namesIn(key, separator as string);
    const leaf = names.pop()!;
    let owner: Resources | undefined = resources;
    for (const name of names) {
      if (!Object.hasOwn(owner, name)) branches.add(put(owner, name, {}));
      owner = branches.has(owner[name]) ? (owner[name] as Resources) : undefined;
      if (!owner) break;
    }
    if (owner && !Object.hasOwn(owner, leaf)) put(owner, leaf, resources[key]);
  }
  return resources;
}

/** A full stop makes no group: with one for `Learn more.`, i18next would not fall back for `Learn more`. */
function namesIn(key: string, separator: string): string[] {
  const names: string[] = [];
  for (const piece of key.split(separator)) {
    const isName = names.length === 0 || /^\S/.test(piece);
    names.push(isName ? piece : names.pop() + separator + piece);
  }
  return names;
}
