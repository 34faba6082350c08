import type { Json } from '@keyfall/sdk';
import { escapeText } from './output.ts';

/** Each column's heading, and how to get its cell from a row. */
export type Columns<Row> = Record<string, (row: Row) => string | number | undefined>;

/** One long cell should not push its column apart in every other row. */
const MAX_PADDED_WIDTH = 64;
const MAX_VALUE_CHARACTERS = 60;

/** Aligned lines under a heading. A column with nothing in it is left out. */
export function* table<Row>(rows: readonly Row[], columns: Columns<Row>): Generator<string> {
  const filled = Object.entries(columns).flatMap(([heading, cellOf]) => {
    const cells = rows.map((row) => escapeText(String(cellOf(row) ?? '')));
    const widest = cells.reduce((most, cell) => Math.max(most, cell.length), 0);
    const width = Math.min(MAX_PADDED_WIDTH, Math.max(widest, heading.length));
    return widest === 0 ? [] : [{ heading, cells, width }];
  });
  if (filled.length === 0) return;
  for (let row = -1; row < rows.length; row++) {
    const cells = filled.map(({ heading, cells, width }) => (cells[row] ?? heading).padEnd(width));
    yield cells.join('  ').trimEnd();
  }
}

/** Aligned `Label: text` lines, without those that have no text. */
export function fields(texts: Record<string, string | number | undefined>): string[] {
  const given = Object.entries(texts).filter(([, text]) => text !== undefined && text !== '');
  const width = Math.max(...given.map(([label]) => label.length)) + 1;
  return given.map(([label, text]) => `${`${label}:`.padEnd(width)} ${text}`);
}

/** As JSON, so that `"30"` and `30` differ. */
export function valueCell(value: Json | undefined): string | undefined {
  return jsonCell(JSON.stringify(value));
}

export function jsonCell(json: string | undefined): string | undefined {
  if (json === undefined || json.length <= MAX_VALUE_CHARACTERS) return json;
  return `${json.slice(0, MAX_VALUE_CHARACTERS - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

export function timeCell(time: Date | undefined): string | undefined {
  return time?.toISOString().replace(/\.\d+Z$/, 'Z');
}

/** The columns that tell one entry from another. */
export const ADDRESS_COLUMNS = {
  KEY: ({ key }) => key,
  PATTERN: ({ pattern }) => pattern,
  'CHANGE SET': ({ changeSet }) => changeSet,
} satisfies Columns<{ key: string; pattern: string; changeSet?: string | undefined }>;
