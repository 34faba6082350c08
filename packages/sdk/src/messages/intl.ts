import { LRUCache } from 'lru-cache';

const formatters = new LRUCache<string, object>({ max: 1000 });

/** Making an `Intl` object takes tens of microseconds, so equal ones are shared. */
export function intl<Options, Made extends object>(
  Kind: new (locale: string, options?: Options) => Made,
  locale: string,
  options?: Options,
): Made {
  const id = `${Kind.name} ${locale} ${JSON.stringify(options)}`;
  if (!formatters.has(id)) formatters.set(id, new Kind(locale, options));
  return formatters.get(id) as Made;
}

/** Most counts are small, and each call into `Intl` takes longer than a whole look-up (`translate` benchmarks). */
const REMEMBERED_COUNTS = 1024;

/** Remembers what a function of a number gives for small whole numbers. */
export class CountMemo {
  private readonly known: (string | undefined)[] = new Array(REMEMBERED_COUNTS);
  private readonly compute: (count: number) => string;

  constructor(compute: (count: number) => string) {
    this.compute = compute;
  }

  of(count: number): string {
    // -0 is written otherwise than 0, so it must not take its place.
    if (!Object.is(count & (REMEMBERED_COUNTS - 1), count)) return this.compute(count);
    this.known[count] ??= this.compute(count);
    return this.known[count];
  }
}

const memos = new WeakMap<object, CountMemo>();

function memoOf(owner: object, compute: (count: number) => string): CountMemo {
  if (!memos.has(owner)) memos.set(owner, new CountMemo(compute));
  return memos.get(owner)!;
}

export function pluralRules(locale: string, type: Intl.PluralRuleType = 'cardinal'): Intl.PluralRules {
  // Left alone, Intl would give a language that it does not know the rules of the host's.
  return intl(Intl.PluralRules, known.memo(locale) ? locale : 'en', { type });
}

export function pluralCategories(locale: string, type?: Intl.PluralRuleType): CountMemo {
  const rules = pluralRules(locale, type);
  return memoOf(rules, (count) => rules.select(count));
}

export function numberTexts(locale: string, options?: Intl.NumberFormatOptions): CountMemo {
  const format = intl(Intl.NumberFormat, locale, options);
  return memoOf(format, (count) => format.format(count));
}

const known = new LRUCache<string, boolean>({
  max: 1000,
  memoMethod: (locale) => Intl.PluralRules.supportedLocalesOf(locale).length > 0,
});
