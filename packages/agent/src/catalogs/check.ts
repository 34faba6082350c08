import { type Domain, type Entry, inMemory } from '@keyfall/sdk';
import {
  baseLocaleOf,
  formatPattern,
  parsePattern,
  quote,
  runAtOnce,
  type Slots,
  type Syntax,
  splitTag,
  syntaxOf,
  type Translations,
} from '@keyfall/sdk/internal';
import { type CoverageReport, languageOf, measureCoverage } from './coverage.ts';
import { familyOf, formOf } from './families.ts';
import { differences, type Message, readMessage } from './placeholders.ts';

const SEVERITIES = {
  broken: 'error',
  placeholders: 'error',
  hiding: 'error',
  markup: 'warning',
  plural: 'warning',
  stray: 'warning',
} as const;

export interface Problem {
  kind: keyof typeof SEVERITIES;
  severity: 'error' | 'warning';
  key: string;
  pattern: string;
  message: string;
}

export interface CheckReport extends CoverageReport {
  problems: Problem[];
}

type Checked = Pick<Entry, 'key' | 'pattern' | 'value' | 'changeSet'>;

interface Text extends Checked {
  slots: Slots;
  /** Set for an entry of a base catalog, other than the source. */
  locale: string | undefined;
}

/** The entries of one message, in every form and under every pattern. */
interface Family {
  name: string;
  syntax: Syntax;
  texts: Text[];
}

/** Judges a namespace's live entries. It reads nothing else, and changes nothing. */
export function checkTranslations(
  entries: Iterable<Checked>,
  domains: readonly Domain[],
  translations: Translations,
): CheckReport {
  const { sourceLanguage } = translations;
  const families = groupFamilies(entries, domains, translations);
  const holdings = families.map(({ texts }) => ({
    sourceKey: texts.find(isDefault)?.key,
    locales: texts.flatMap(({ locale }) => locale ?? []),
  }));
  const problems = [
    ...families.flatMap((family) => [...checkMessages(family), ...checkPluralForms(family, sourceLanguage)]),
    ...findHiding(families, domains, sourceLanguage),
  ];
  return { ...runAtOnce(measureCoverage(holdings, translations)), problems };
}

function groupFamilies(
  entries: Iterable<Checked>,
  domains: readonly Domain[],
  translations: Translations,
): Family[] {
  const places = new Map<string, Pick<Text, 'slots' | 'locale'>>();
  const families = new Map<string, Family>();
  for (const { key, pattern, value, changeSet } of entries) {
    if (changeSet !== undefined) continue;
    if (!places.has(pattern)) {
      const slots = parsePattern(pattern, domains);
      places.set(pattern, { slots, locale: baseLocaleOf(slots) });
    }
    const syntax = syntaxOf(translations, key);
    const name = familyOf(key, syntax);
    if (!families.has(name)) families.set(name, { name, syntax, texts: [] });
    families.get(name)!.texts.push({ key, pattern, value, ...places.get(pattern)! });
  }
  return [...families.values()];
}

function* checkMessages({ syntax, texts }: Family): Generator<Problem> {
  const messages = new Map(
    texts.map((text): [Text, Message] => [text, readMessage(text.key, text.value, syntax)]),
  );
  const sources = texts.filter(isDefault).map((text) => messages.get(text)!);
  for (const [text, message] of messages) {
    if (message.error) {
      yield problem('broken', text, `Does not parse as ${syntax}: ${message.error}.`);
    } else if (sources.length === 0) {
      yield problem('stray', text, 'The source language has no such key.');
    } else if (!isDefault(text) && !sources.some(({ error }) => error)) {
      const found = differences(message, sources, syntax);
      for (const kind of ['placeholders', 'markup'] as const) {
        const list = (names: string[]): string =>
          names.map((name) => (kind === 'markup' ? `<${name}>` : quote(name))).join(', ');
        const { missing, unknown } = found[kind];
        const faults = [
          ...(missing.length > 0 ? [`Leaves out ${list(missing)}.`] : []),
          ...(unknown.length > 0 ? [`Uses ${list(unknown)}, which the source does not.`] : []),
        ];
        if (faults.length > 0) yield problem(kind, text, faults.join(' '));
      }
    }
  }
}

/** i18next has no form to fall back on within a language, so a reader would get the source's. */
function* checkPluralForms({ name, syntax, texts }: Family, sourceLanguage: string): Generator<Problem> {
  const isCardinal = ({ key }: Text): boolean => formOf(key, syntax)?.isOrdinal === false;
  // A key such as `gender_other` looks like a form, so it takes two to show a plural.
  if (texts.filter((text) => isDefault(text) && isCardinal(text)).length < 2) return;
  const firsts = new Map(
    texts.filter((text) => text.locale && isCardinal(text)).map((text) => [text.locale!, text]),
  );
  for (const [locale, { pattern }] of firsts) {
    const tags = [locale, languageOf(locale)];
    const keys = texts
      .filter((text) => tags.includes(isDefault(text) ? sourceLanguage : text.locale!))
      .map(({ key }) => key);
    const missing = usualCategories(locale).filter((category) => !keys.includes(`${name}_${category}`));
    if (missing.length === 0 || keys.includes(name)) continue;
    yield problem('plural', { key: name, pattern }, `Lacks ${missing.map((each) => `_${each}`).join(', ')}.`);
  }
}

/** Those of small whole numbers. French has a form for millions, which few catalogs need. */
function usualCategories(locale: string): string[] {
  if (splitTag(locale)?.rest !== '' || Intl.PluralRules.supportedLocalesOf(locale).length === 0) return [];
  const rules = new Intl.PluralRules(locale);
  return [...new Set(Array.from({ length: 102 }, (_, count) => rules.select(count)))];
}

/** Asks the real rule who wins for a reader whom both an override without a language and a translation match. */
function* findHiding(
  families: readonly Family[],
  domains: readonly Domain[],
  sourceLanguage: string,
): Generator<Problem> {
  const isSuspect = (text: Text): boolean => !isDefault(text) && !text.slots.language;
  const suspects = families.filter(({ texts }) => texts.some(isSuspect));
  const entries = suspects.flatMap(({ texts }) =>
    texts.map(({ key, pattern }) => ({ key, pattern, value: pattern })),
  );
  const winners = inMemory({ domains, entries });
  const language = languageOf(sourceLanguage);
  for (const { texts } of suspects) {
    const translated = texts.filter(({ locale }) => locale && languageOf(locale) !== language);
    for (const override of texts.filter(isSuspect)) {
      const { key, slots, pattern } = override;
      const hidden = translated.filter(
        (text) =>
          text.key === key &&
          (text.slots.country ?? slots.country) === (slots.country ?? text.slots.country) &&
          winners.get(key, { ...text.slots, ...slots }) === pattern,
      );
      if (hidden.length === 0) continue;
      const cure = formatPattern(parsePattern({ ...slots, language }, domains), domains);
      const tags = hidden.map(({ locale }) => locale).join(', ');
      yield problem(
        'hiding',
        override,
        `Hides the translation in ${tags}. Store it under ${quote(cure)} instead.`,
      );
    }
  }
  void winners.close();
}

function isDefault({ pattern }: Text): boolean {
  return pattern === '*';
}

function problem(
  kind: Problem['kind'],
  { key, pattern }: Pick<Text, 'key' | 'pattern'>,
  message: string,
): Problem {
  return { kind, severity: SEVERITIES[kind], key, pattern, message };
}
