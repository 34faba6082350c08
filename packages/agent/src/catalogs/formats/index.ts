import { extname } from 'node:path';
import type { Format } from './format.ts';
import { jsonFormat } from './json.ts';

const FORMATS: readonly Format[] = [jsonFormat];

export const EXTENSIONS: readonly string[] = FORMATS.flatMap(({ extensions }) => extensions);

export function formatOf(path: string): Format | undefined {
  return FORMATS.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));
}
