import { once } from 'node:events';

/** Control characters, line separators and the overrides that reorder the rest of a line. */
const UNSAFE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const CHUNK_CHARACTERS = 64 * 1024;

/** Keeps stored text from steering a terminal. The escapes are JSON's, so compact JSON stays valid. */
export function escapeText(text: string): string {
  return text.replace(
    UNSAFE,
    (unsafe) => SHORT_ESCAPES[unsafe] ?? `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Prints escaped lines at the pace of whoever reads them. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${escapeText(line)}\n`;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    await printRaw(chunk);
    chunk = '';
  }
  if (chunk) await printRaw(chunk);
}

export function print(...lines: string[]): Promise<void> {
  return printLines(lines);
}

/** A list gets a line for each member, so no size is too large for one string. */
export function printJson(data: unknown): Promise<void> {
  return printLines(Array.isArray(data) && data.length > 0 ? listLines(data) : [JSON.stringify(data)]);
}

/** Prints the data as JSON if the user asked for that, and otherwise its lines. */
export function printData(
  options: { json?: boolean },
  data: unknown,
  lines: () => Iterable<string>,
): Promise<void> {
  return options.json ? printJson(data) : printLines(lines());
}

/** Like `printData`, but tells a person why nothing is printed. */
export function printList(
  options: { json?: boolean },
  data: object,
  whenEmpty: string,
  lines: () => Iterable<string>,
): Promise<void> {
  const isEmpty = (Array.isArray(data) ? data : Object.keys(data)).length === 0;
  if (isEmpty && !options.json) note(whenEmpty);
  return printData(options, data, lines);
}

/** A script gets the exact text. A terminal gets its line breaks and tabs, and nothing else that could steer it. */
export function printText(text: string): Promise<void> {
  return printRaw(`${process.stdout.isTTY ? text.replace(/[^\n\t]+/g, escapeText) : text}\n`);
}

/** One line on stderr, for the person and not for the pipe. */
export function note(line: string): void {
  process.stderr.write(`${escapeText(line)}\n`);
}

export function warn(line: string): void {
  note(`warning: ${line}`);
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  // Grouping by hand spares every command the start-up cost of Intl.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${amount === 1 ? singular : plural}`;
}

export function countEntries(amount: number): string {
  return count(amount, 'entry', 'entries');
}

/** For a command that the user may copy. */
export function shellWord(word: string): string {
  return /^[\w.,:/=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

async function printRaw(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

function* listLines(list: readonly unknown[]): Generator<string> {
  yield '[';
  for (const [index, member] of list.entries()) {
    yield `  ${JSON.stringify(member)}${index < list.length - 1 ? ',' : ''}`;
  }
  yield ']';
}
