import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const CATALOGS = process.env.KEYFALL_CATALOGS;

/** The parsed JSON files of a folder under KEYFALL_CATALOGS, by name without the extension. */
export function readJsonFiles(folder: string) {
  const path = join(CATALOGS, folder);
  return readdirSync(path).map((name) => [
    name.replace(/\.json$/, ''),
    JSON.parse(readFileSync(join(path, name), 'utf8')),
  ]);
}

export function flatten(tree, prefix = '') {
  return Object.entries(tree).flatMap(([name, value]) =>
    typeof value === 'object' ? flatten(value, `${prefix}${name}.`) : [[prefix + name, value]],
  );
}
