import { createHash } from 'node:crypto';
import { isPlainObject, KeyfallError } from '@keyfall/sdk/internal';
import { z } from 'zod';
import { type DumpTable, tablesAt } from './dump-tables.ts';

/* file   header, (table heading, row*)*, trailer; each is one line of JSON. docs/backup.md has the details. */
const FORMAT = 'keyfall-dump';
export const DUMP_VERSION = 2;
/** A namespace's parents may fill a whole batch. */
const MAX_LINE_BYTES = 128 * 2 ** 20;
const LINE_FEED = 0x0a;

const headerSchema = z.object({
  version: z.int().min(1),
  createdAt: z.iso.datetime(),
  revision: z
    .int()
    .nonnegative()
    .max(2 ** 47),
  history: z.boolean(),
  ephemerals: z.boolean(),
});

export type DumpHeader = z.output<typeof headerSchema>;

export type DumpContents = Pick<DumpHeader, 'history' | 'ephemerals'>;

export interface DumpSummary extends DumpHeader {
  /** By table. */
  rows: Record<string, number>;
}

export function tablesOf({ version, history }: Pick<DumpHeader, 'version' | 'history'>): DumpTable[] {
  return tablesAt(version).filter(({ isHistory }) => history || !isHistory);
}

function headingOf({ name, columns }: DumpTable): string {
  return JSON.stringify({ table: name, columns: Object.keys(columns) });
}

/** Gives the text of a dump, piece by piece. */
export class DumpEncoder {
  readonly rows: Record<string, number> = {};
  private readonly hash = createHash('sha256');

  header(header: DumpHeader): string {
    return this.hashed(JSON.stringify({ format: FORMAT, ...header }));
  }

  heading(table: DumpTable): string {
    this.rows[table.name] = 0;
    return this.hashed(headingOf(table));
  }

  page(table: DumpTable, lines: string, count: number): string {
    this.rows[table.name]! += count;
    return this.hashed(lines);
  }

  trailer(): string {
    return `${JSON.stringify({ rows: this.rows, sha256: this.hash.digest('hex') })}\n`;
  }

  private hashed(lines: string): string {
    const text = `${lines}\n`;
    this.hash.update(text);
    return text;
  }
}

/** Consecutive rows of one table, as they stand in the file. */
export interface RowRun {
  table: string;
  firstLine: number;
  rows: string[];
}

/** Checks a dump that arrives cut at any bytes. Its rows can be trusted only once `end` has returned. */
export class DumpDecoder {
  private readonly hash = createHash('sha256');
  /** Also drops a byte order mark. */
  private readonly text = new TextDecoder();
  private readonly rows: Record<string, number> = {};
  private unfinished: Buffer[] = [];
  private unfinishedBytes = 0;
  private lineNumber = 1;
  private header: DumpHeader | undefined;
  private tablesToCome: DumpTable[] = [];
  private table: { name: string; width: number } | undefined;
  private hasTrailer = false;

  push(bytes: Buffer): RowRun[] {
    const runs: RowRun[] = [];
    const end = bytes.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) {
      const lines = this.takeText(bytes.subarray(0, end)).split(/\r?\n/);
      lines.pop();
      for (const line of lines) {
        this.readLine(line, runs);
        this.lineNumber++;
      }
    }
    this.unfinished.push(bytes.subarray(end));
    this.unfinishedBytes += bytes.length - end;
    if (this.unfinishedBytes > MAX_LINE_BYTES) throw this.damaged('It is longer than the limit of 128 MiB.');
    return runs;
  }

  /** Repeatable. */
  end(): DumpSummary {
    // Only the trailer is whole without its line feed.
    const rest = this.takeText(Buffer.alloc(0));
    if (!this.header || this.hasTrailer || isPlainObject(parse(rest))) this.readLine(rest, []);
    if (!this.hasTrailer) throw this.damaged('The file ends here, before its trailer, so it was cut short.');
    return { ...this.header!, rows: this.rows };
  }

  private takeText(last: Buffer): string {
    const text = this.text.decode(Buffer.concat([...this.unfinished, last]));
    this.unfinished = [];
    this.unfinishedBytes = 0;
    return text;
  }

  private readLine(line: string, runs: RowRun[]): void {
    if (this.hasTrailer) {
      if (line !== '') throw this.damaged('There is text after the trailer.');
      return;
    }
    const parsed = parse(line);
    if (!this.header) this.readHeader(parsed);
    else if (Array.isArray(parsed)) this.readRow(parsed, line, runs);
    else if (!isPlainObject(parsed)) throw this.damaged('It is not a JSON list or object.');
    else if (this.tablesToCome.length > 0) this.readHeading(parsed);
    else this.readTrailer(parsed);
    if (!this.hasTrailer) this.hash.update(`${line}\n`);
  }

  private readHeader(parsed: unknown): void {
    if (!isPlainObject(parsed) || parsed.format !== FORMAT) {
      throw this.refusal(
        'It is not the header of a Keyfall dump. Give a file from "keyfall dump", uncompressed.',
      );
    }
    if (typeof parsed.version === 'number' && parsed.version > DUMP_VERSION) {
      throw this.refusal(
        `The format is version ${parsed.version}, and this release knows only ${DUMP_VERSION}. Upgrade Keyfall.`,
      );
    }
    this.header = headerSchema.safeParse(parsed).data;
    if (!this.header) throw this.damaged('The header is malformed.');
    this.tablesToCome = tablesOf(this.header);
  }

  private readHeading(parsed: object): void {
    const table = this.tablesToCome.shift()!;
    if (JSON.stringify(parsed) !== headingOf(table))
      throw this.damaged(`The heading of the table ${table.name} belongs here.`);
    this.table = { name: table.name, width: Object.keys(table.columns).length };
    this.rows[table.name] = 0;
  }

  private readRow(columns: unknown[], line: string, runs: RowRun[]): void {
    if (!this.table) throw this.damaged('A row comes before any table.');
    const { name, width } = this.table;
    if (columns.length !== width)
      throw this.damaged(`A row of ${name} has ${width} columns, and this has ${columns.length}.`);
    this.rows[name]!++;
    if (runs.at(-1)?.table !== name) runs.push({ table: name, firstLine: this.lineNumber, rows: [] });
    runs.at(-1)!.rows.push(line);
  }

  private readTrailer({ rows, sha256 }: Record<string, unknown>): void {
    if (!isPlainObject(rows)) throw this.damaged('The trailer belongs here.');
    for (const [name, found] of Object.entries(this.rows)) {
      if (rows[name] !== found)
        throw this.damaged(
          `The trailer counts ${Number(rows[name])} rows of ${name}, and there are ${found}.`,
        );
    }
    if (sha256 !== this.hash.digest('hex'))
      throw this.damaged('The checksum does not match, so a line above was changed.');
    this.hasTrailer = true;
  }

  private damaged(cause: string): KeyfallError {
    return this.refusal(`${cause} Use an intact copy, or dump again.`);
  }

  private refusal(problem: string): KeyfallError {
    return new KeyfallError('INVALID_FILE', `Line ${this.lineNumber} of the dump: ${problem}`);
  }
}

/** The parser's own message would quote the line, which holds values. */
function parse(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
