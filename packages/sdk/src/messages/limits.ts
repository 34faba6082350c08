// A message is compiled and formatted inside one call of `t`, which cannot pause. These limits keep that short
// (`stalls` benchmarks). A text is measured before it is parsed, so one that is past them costs only a scan.
import { isGettextPlural, isRailsPlural } from '../model/forms.ts';
import type { Syntax } from '../model/translations.ts';
import type { Json } from '../model/values.ts';

export interface Size {
  /** The places where a placeholder, tag, branch or plural form may begin. */
  marks: number;
  /** Each may need an `Intl` object of its own, which takes as long to make as dozens of placeholders. */
  formats: number;
  characters: number;
}

export const MESSAGE_LIMITS = {
  marks: 1000,
  formats: 50,
  /** Of what is parsed character by character. Plain text between placeholders is only scanned, except in ICU. */
  characters: 50_000,
  skeletonCharacters: 100,
  formatsInRow: 4,
  /** Of one `$t()`. */
  options: 16,
  /** In one call of `t`. */
  nestings: 100,
} as const;

type Limit = keyof typeof MESSAGE_LIMITS;

const UNITS: Record<Limit, string> = {
  marks: 'placeholders, tags and forms',
  formats: 'formats',
  characters: 'characters to parse',
  skeletonCharacters: 'characters in a skeleton',
  formatsInRow: 'formats in a placeholder',
  options: 'options in a $t()',
  nestings: 'nested texts',
};

export function checkLimit(limit: Limit, count: number): void {
  if (count > MESSAGE_LIMITS[limit])
    throw new RangeError(`it has more than ${MESSAGE_LIMITS[limit].toLocaleString('en')} ${UNITS[limit]}`);
}

const ICU = { marks: /[{<#]/g, formats: /,\p{Pattern_White_Space}*::/gu };
const PRINTF = { marks: /%[{<]?|[{<]/g };
const COUNTED: Record<Syntax, { marks?: RegExp; formats?: RegExp }> = {
  icu: ICU,
  java: ICU,
  i18next: {
    marks: /\{\{|\$t\(|</g,
    formats: /,\s*(?:number|currency|datetime|relativetime|list)\b/gi,
  },
  gettext: PRINTF,
  rails: PRINTF,
  plain: {},
};

/** The forms of a value that holds several. */
function formsOf(value: Json, syntax: Syntax): readonly Json[] | undefined {
  if (syntax === 'gettext' && isGettextPlural(value)) return value;
  return syntax === 'rails' && isRailsPlural(value) ? Object.values(value) : undefined;
}

/** Counting stops just past a limit. */
export function sizeOf(value: Json, syntax: Syntax): Size {
  const forms = formsOf(value, syntax);
  const size = { marks: forms?.length ?? 0, formats: 0, characters: 0 };
  if (size.marks > MESSAGE_LIMITS.marks) return size;
  const text = forms ? forms.join('\n') : typeof value === 'string' ? value : '';
  size.characters = text.length;
  for (const limit of ['marks', 'formats'] as const) {
    const pattern = COUNTED[syntax][limit];
    if (!pattern) continue;
    pattern.lastIndex = 0;
    while (size[limit] <= MESSAGE_LIMITS[limit] && pattern.test(text)) size[limit]++;
  }
  return size;
}

export function checkCounts({ marks, formats }: Size): void {
  checkLimit('marks', marks);
  checkLimit('formats', formats);
}

/** FormatJS takes quadratic time over a date skeleton. Quotes or braces could hide its end, so they count as endless. */
export function checkSkeletons(text: string): void {
  for (const match of text.matchAll(ICU.formats)) {
    const start = match.index + match[0].length;
    const rest = text.slice(start, start + MESSAGE_LIMITS.skeletonCharacters + 1);
    if (!/^(?:[^{}']|'[^{}']*')*\}/.test(rest)) checkLimit('skeletonCharacters', rest.length);
  }
}

/** What the texts that one call of `t` nests come to. Together they get the limits of one message. */
export class NestingTotal {
  private readonly size: Size = { marks: 0, formats: 0, characters: 0 };
  private nestings = 0;
  private longestOption = 0;

  /** `optionLength` is that of the longest value which the outer text has made up for the nested one. */
  enter(key: string, optionLength: number): void {
    checkLimit('nestings', ++this.nestings);
    this.longestOption = Math.max(this.longestOption, optionLength);
    this.add({ marks: 0, formats: 0, characters: key.length + optionLength });
  }

  add({ marks, formats, characters }: Size): void {
    const { size } = this;
    size.marks += marks;
    size.formats += formats;
    // Any placeholder may repeat an option, so texts could otherwise double their output at each level.
    size.characters += characters + marks * this.longestOption;
    checkCounts(size);
    checkLimit('characters', size.characters);
  }
}
