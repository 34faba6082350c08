// gettext-parser knows no line numbers, drops a repeated msgid and reads on past a missing quote.
// So the file is cut into entries and checked here, and the library reads one entry at a time.
import { type GetTextTranslation, po } from 'gettext-parser';
import { checkFilled, invalidAt, type Place } from '../../parsing/place.ts';
import type { InputFile } from './format.ts';

export type PoEntry = GetTextTranslation & { place: Place };

interface Block {
  /** Where its first keyword is. */
  place?: Place;
  keywords: string[];
  lines: string[];
}

const KEYWORD = /^(msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?)?\s*(.*)$/s;
const RARE_ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', v: '\v' };

export function parsePo(file: InputFile): { headers: Record<string, string>; entries: PoEntry[] } {
  checkFilled(file.path, file.text);
  let headers: Record<string, string> | undefined;
  const entries: PoEntry[] = [];
  for (const block of blocksOf(file)) {
    checkOrder(block);
    const table = po.parse(block.lines.join('\n'));
    const entry = Object.values(Object.values(table.translations)[0]!)[0]!;
    if (entry.msgid || entry.msgctxt) entries.push({ ...entry, place: block.place! });
    else headers ??= table.headers;
  }
  return { headers: headers ?? {}, entries };
}

function* blocksOf({ path, text }: InputFile): Generator<Block> {
  let block: Block = { keywords: [], lines: [] };
  for (const [index, untrimmed] of text.split(/\r\n?|\n/).entries()) {
    const line = untrimmed.trim();
    if (line === '') continue;
    const place = { file: path, line: index + 1 };
    const [, keyword, strings = ''] = KEYWORD.exec(line)!;
    const isComment = line.startsWith('#');
    const follows = block.keywords.at(-1) ?? '';
    if (follows.startsWith('msgstr') && (isComment || keyword === 'msgctxt' || keyword === 'msgid')) {
      yield block;
      block = { keywords: [], lines: [] };
    }
    if (isComment) {
      // The flags before an obsolete entry are its own.
      if (line.startsWith('#~') && !block.place) block.lines = [];
      else if (line.startsWith('#,') && !block.place) block.lines.push(line);
      continue;
    }
    checkStrings(strings, Boolean(keyword), block, place);
    if (keyword) block.keywords.push(keyword);
    block.place ??= place;
    block.lines.push(withPlainEscapes(line, place));
  }
  if (block.place) yield block;
}

function checkStrings(strings: string, hasKeyword: boolean, block: Block, place: Place): void {
  if (!hasKeyword && !(block.place && strings.startsWith('"'))) {
    throw invalidAt(
      place,
      'this line belongs to no msgid or msgstr. Put it in double quotes after one, or begin it with #.',
    );
  }
  if (!/^("[^"]*"\s*)*$/.test(strings.replace(/\\./gs, '_'))) {
    throw invalidAt(
      place,
      'a text must begin and end with a straight double quote on its line. Write \\" for a quote inside it.',
    );
  }
}

function checkOrder({ keywords, place }: Block): void {
  const rest = keywords.slice(keywords[0] === 'msgctxt' ? 1 : 0);
  const forms = Array.from({ length: Math.max(rest.length - 2, 1) }, (_, index) => `msgstr[${index}]`);
  const expected = rest[1] === 'msgid_plural' ? ['msgid', 'msgid_plural', ...forms] : ['msgid', 'msgstr'];
  if (rest.join() === expected.join()) return;
  throw invalidAt(
    place!,
    `this entry has ${rest.slice(0, 9).join(', ') || 'only msgctxt'}. Give it ${expected.slice(0, 9).join(', ')}.`,
  );
}

/** The library would read `\a` as `a`, and `\101` as `101`. */
function withPlainEscapes(line: string, place: Place): string {
  return line.replace(/\\(?:([0-7]{1,3})|x([\da-f]{1,2})|(.))/gis, (escaped, octal, hex, letter) => {
    if (letter) {
      if (/[ntr"'\\?]/.test(letter)) return escaped;
      if (letter in RARE_ESCAPES) return RARE_ESCAPES[letter]!;
      throw invalidAt(place, `gettext has no escape ${escaped}. Write \\\\ for a backslash.`);
    }
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(hex, 16);
    if (code > 0x7f)
      throw invalidAt(place, `${escaped} is a byte and not a character. Write the character itself.`);
    return String.fromCharCode(code).replace(/["\\]/, '\\$&');
  });
}
