// Each format's library loads only when a file needs it.
import { extname } from 'node:path';
import type { Reader, Write } from './format.ts';

const json = () => import('./json.ts');
const yaml = () => import('./yaml.ts');
const po = () => import('./po.ts');
const properties = () => import('./properties.ts');
const csv = () => import('./csv.ts');

const READERS: Record<string, () => Promise<Reader>> = {
  '.json': json,
  '.arb': json,
  '.yml': yaml,
  '.yaml': yaml,
  '.po': po,
  '.pot': po,
  '.properties': properties,
  '.csv': csv,
  '.tsv': csv,
};

export const FORMAT_NAMES = ['json', 'nested-json', 'yaml', 'po', 'properties', 'csv'] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

const WRITERS: Record<FormatName, () => Promise<Write>> = {
  json: async () => (await json()).writeFlat,
  'nested-json': async () => (await json()).writeNested,
  yaml: async () => (await yaml()).write,
  po: async () => (await po()).write,
  properties: async () => (await properties()).write,
  csv: async () => (await csv()).write,
};

export function readerOf(path: string): Promise<Reader> | undefined {
  return READERS[extname(path).toLowerCase()]?.();
}

export function writerOf(format: FormatName): Promise<Write> {
  return WRITERS[format]();
}
