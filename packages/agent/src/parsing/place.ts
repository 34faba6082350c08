import { KeyfallError } from '@keyfall/sdk/internal';

/** A spot in a file. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  /** Absent in the formats that go by lines. */
  column?: number;
}

export function describePlace({ file, line, column }: Place): string {
  return `${file}, line ${line}${column ? `, column ${column}` : ''}`;
}

export function invalidAt(place: Place, problem: string): KeyfallError {
  return new KeyfallError('INVALID_FILE', `${describePlace(place)}: ${problem}`);
}

/** A failed or unfinished write leaves an empty file, which must not pass for a catalog without texts. */
export function checkFilled(file: string, text: string): void {
  if (!/\S/.test(text)) throw invalidAt({ file, line: 1 }, 'the file is empty. Restore it, or remove it.');
}
