import {
  type DateElement,
  isDateTimeSkeleton,
  isNumberSkeleton,
  type MessageFormatElement,
  type NumberElement,
  type PluralElement,
  parse,
  type SelectElement,
  type TimeElement,
  TYPE,
} from '@formatjs/icu-messageformat-parser';
import { LRUCache } from 'lru-cache';
import { intl, numberTexts, pluralCategories } from './intl.ts';
import { checkLimit, checkSkeletons } from './limits.ts';
import {
  declare,
  formatted,
  missing,
  type NamedFormats,
  type Part,
  placeholder,
  run,
  type Setting,
  sequence,
} from './message.ts';
import { tag } from './tags.ts';

const DAY = { day: 'numeric', year: 'numeric' } as const;
const SECOND = { hour: 'numeric', minute: 'numeric', second: 'numeric' } as const;

/** The same as FormatJS's, except that a currency without a code is a plain amount and not an error. */
const STYLES: Required<NamedFormats> = {
  number: {
    integer: { maximumFractionDigits: 0 },
    percent: { style: 'percent' },
    currency: { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  },
  date: {
    short: { ...DAY, month: 'numeric', year: '2-digit' },
    medium: { ...DAY, month: 'short' },
    long: { ...DAY, month: 'long' },
    full: { ...DAY, month: 'long', weekday: 'long' },
  },
  time: {
    short: { hour: 'numeric', minute: 'numeric' },
    medium: SECOND,
    long: { ...SECOND, timeZoneName: 'short' },
    full: { ...SECOND, timeZoneName: 'short' },
  },
};

const parsed = new LRUCache<string, MessageFormatElement[]>({
  maxSize: 2 ** 21,
  sizeCalculation: (_, id) => id.length + 64,
});

/** Throws if the text does not parse. */
export function compileIcu(text: string, setting: Setting): Part {
  // An apostrophe is only special before another, or before a character that it quotes.
  if (!/[{<]|'['>}]/.test(text)) return text;
  checkLimit('characters', text.length);
  // Only a skeleton's meaning depends on the locale.
  const locale = text.includes('::') ? setting.formatLocale : '';
  const id = `${locale} ${text}`;
  const elements = parsed.get(id) ?? parseLeniently(text, locale);
  parsed.set(id, elements);
  return compileElements(elements, setting, undefined);
}

/** Markup that is no pair of plain tags, such as `<br>` or a link with an address, is just text. */
function parseLeniently(text: string, locale: string): MessageFormatElement[] {
  if (locale) checkSkeletons(text);
  const options = { locale: locale ? new Intl.Locale(locale) : undefined };
  try {
    return parse(text, options);
  } catch (error) {
    if (!text.includes('<')) throw error;
    return parse(text, { ...options, ignoreTag: true });
  }
}

function compileElements(
  elements: MessageFormatElement[],
  setting: Setting,
  plural: PluralElement | undefined,
): Part {
  return sequence(elements.map((element) => compileElement(element, setting, plural)));
}

function compileElement(
  element: MessageFormatElement,
  setting: Setting,
  plural: PluralElement | undefined,
): Part {
  switch (element.type) {
    case TYPE.literal:
      return element.value;
    case TYPE.argument:
      return placeholder(element.value, `{${element.value}}`, setting);
    case TYPE.number:
      return compileNumber(element, setting);
    case TYPE.date:
    case TYPE.time:
      return compileMoment(element, setting);
    case TYPE.select:
      return compileSelect(element, setting, plural);
    case TYPE.plural:
      return compilePlural(element, setting);
    case TYPE.pound: {
      const { value, offset } = plural!;
      const texts = numberTexts(setting.formatLocale);
      return formatted(value, '#', setting, (count) => texts.of(Number(count) - offset));
    }
    case TYPE.tag:
      return tag(element.value, compileElements(element.children, setting, plural), setting);
  }
}

function styleNamed<Kind extends keyof NamedFormats>(
  kind: Kind,
  name: unknown,
  setting: Setting,
): Required<NamedFormats>[Kind][string] | undefined {
  const styles = { ...STYLES[kind], ...setting.formats?.[kind] } as Required<NamedFormats>[Kind];
  return typeof name === 'string' && Object.hasOwn(styles, name)
    ? (styles[name] as Required<NamedFormats>[Kind][string])
    : undefined;
}

function compileNumber({ value, style }: NumberElement, setting: Setting): Part {
  const skeleton = isNumberSkeleton(style) ? style.parsedOptions : undefined;
  const options = (skeleton ?? styleNamed('number', style, setting)) as Intl.NumberFormatOptions | undefined;
  const scale = skeleton?.scale ?? 1;
  declare(value, setting, 'number');
  const texts = numberTexts(setting.formatLocale, options);
  const format = intl(Intl.NumberFormat, setting.formatLocale, options);
  return formatted(value, `{${value}}`, setting, (amount) =>
    typeof amount === 'number' || scale !== 1
      ? texts.of(Number(amount) * scale)
      : format.format(amount as bigint),
  );
}

function compileMoment({ type, value, style }: DateElement | TimeElement, setting: Setting): Part {
  declare(value, setting, 'moment');
  const named =
    type === TYPE.date ? styleNamed('date', style, setting) : styleNamed('time', style ?? 'medium', setting);
  const format = intl(
    Intl.DateTimeFormat,
    setting.formatLocale,
    isDateTimeSkeleton(style) ? style.parsedOptions : named,
  );
  return formatted(value, `{${value}}`, setting, (moment) => format.format(new Date(moment as Date)));
}

function compileBranches(
  { options }: SelectElement | PluralElement,
  setting: Setting,
  plural: PluralElement | undefined,
): Map<string, Part> {
  return new Map(
    Object.entries(options).map(([name, { value }]) => [name, compileElements(value, setting, plural)]),
  );
}

function compileSelect(element: SelectElement, setting: Setting, plural: PluralElement | undefined): Part {
  const property = declare(element.value, setting);
  const branches = compileBranches(element, setting, plural);
  const other = branches.get('other')!;
  return (values) => run(branches.get(String(values[property])) ?? other, values);
}

function compilePlural(element: PluralElement, setting: Setting): Part {
  const property = declare(element.value, setting, 'number');
  const branches = compileBranches(element, setting, element);
  const categories = pluralCategories(setting.pluralLocale, element.pluralType);
  const exact = new Map(
    [...branches].filter(([name]) => name[0] === '=').map(([name, part]) => [Number(name.slice(1)), part]),
  );
  const { offset } = element;
  const other = branches.get('other')!;
  const one = branches.get('one') ?? other;
  return (values) => {
    const given = values[property];
    if (given === undefined) missing(element.value, '', setting);
    const count = Number(given);
    const match = exact.size > 0 ? exact.get(count) : undefined;
    if (match !== undefined) return run(match, values);
    const category = categories.of(count - offset);
    return run(
      category === 'other' ? other : category === 'one' ? one : (branches.get(category) ?? other),
      values,
    );
  };
}
