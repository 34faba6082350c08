import type { Json } from '@keyfall/sdk';
import { quote } from '@keyfall/sdk/internal';
import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import { invalidAt, type Place } from './place.ts';

const CAUSES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'this is not JSON. Put names and text in straight double quotes.',
  InvalidNumberFormat: 'this number is malformed. Correct it, or put it in double quotes.',
  UnexpectedEndOfNumber: 'this number is incomplete. Correct it, or put it in double quotes.',
  PropertyNameExpected: 'a name in double quotes must come here. Add one, or remove the comma before.',
  ValueExpected: 'a value is missing. Add one, or remove the stray comma.',
  ColonExpected: 'a colon is missing. Add it.',
  CommaExpected: 'a comma is missing. Add it, or write \\" for a quote inside text.',
  CloseBraceExpected: 'a closing } is missing. Add it.',
  CloseBracketExpected: 'a closing ] is missing. Add it.',
  EndOfFileExpected: 'more follows the end of the JSON. Remove it.',
  InvalidCommentToken: 'JSON has no comments. Remove this one.',
  UnexpectedEndOfComment: 'JSON has no comments. Remove this one.',
  UnexpectedEndOfString:
    'this text has no closing quote on its line. Add one, or write \\n for a line break.',
  InvalidUnicode: 'this text has a \\u without four hexadecimal digits. Complete it.',
  InvalidEscapeCharacter: 'this text has an unknown escape. Write \\\\ for a backslash.',
  InvalidCharacter: 'this text holds a raw control character. Escape it, as in \\t for a tab.',
  '<unknown ParseErrorCode>': 'this is not JSON. Correct it.',
};

export function startOf(file: string): Place {
  return { file, line: 1, column: 1 };
}

/** Where the parser's zero-based position lies, in text that begins at `start`. */
export function placeIn(start: Place, line: number, character: number): Place {
  return {
    file: start.file,
    line: start.line + line,
    column: (line === 0 ? (start.column ?? 1) : 1) + character,
  };
}

/** Visits strict JSON, and throws at the first syntax error or number that JavaScript would change. */
export function visitJson(text: string, start: Place, visitor: JSONVisitor): void {
  if (!/\S/.test(text))
    throw invalidAt(start, 'there is no JSON, only blank space. Write {} for an empty object.');
  const strict: JSONVisitor = {
    ...visitor,
    onError(code, _offset, _length, line, character) {
      throw invalidAt(placeIn(start, line, character), CAUSES[printParseErrorCode(code)]);
    },
    onLiteralValue(value, offset, length, line, character, path) {
      if (typeof value === 'number' && !isExact(text.slice(offset, offset + length), value)) {
        const problem = 'JavaScript would round this number. Put it in double quotes to keep it as text.';
        throw invalidAt(placeIn(start, line, character), problem);
      }
      visitor.onLiteralValue?.(value, offset, length, line, character, path);
    },
  };
  try {
    visit(text, strict, { disallowComments: true });
  } catch (error) {
    throw error instanceof RangeError
      ? invalidAt(start, 'the JSON is nested too deeply. Flatten it.')
      : error;
  }
}

/** Like `JSON.parse`, but it locates its errors and loses neither a digit nor a repeated name. */
export function parseJson(text: string, start: Place): Json {
  const namesByDepth: Set<string>[] = [];
  visitJson(text, start, {
    onObjectBegin: () => void namesByDepth.push(new Set()),
    onObjectEnd: () => void namesByDepth.pop(),
    onObjectProperty(name, _offset, _length, line, character) {
      const names = namesByDepth.at(-1)!;
      if (names.has(name)) {
        throw invalidAt(placeIn(start, line, character), `this object has ${quote(name)} twice. Keep one.`);
      }
      names.add(name);
    },
  });
  return JSON.parse(text);
}

export function isExact(written: string, value: number): boolean {
  return Number.isFinite(value) && significantDigits(written) === significantDigits(String(value));
}

function significantDigits(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ''))?.[0] ?? '';
}
