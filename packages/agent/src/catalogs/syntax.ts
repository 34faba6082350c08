import type { Json, Syntax } from '@keyfall/sdk/internal';
import type { Section } from './formats/format.ts';

/** The first that fits a text decides, since ICU's `one {{name}}` and Rails' `%{name}` resemble the others. */
const SIGNS: [Syntax, RegExp][] = [
  ['icu', /\{\s*[\w.]+\s*,\s*(plural|select|selectordinal)\s*,/],
  ['i18next', /\{\{[^{}]+\}\}|\$t\(/],
  ['rails', /%\{\w+\}|%<\w+>/],
  ['gettext', /%\(\w+\)[sd]/],
  ['icu', /\{\s*\w+\s*[,}]/],
];
const I18NEXT_PLURAL_KEY = /_(one|plural)$/;

function syntaxShownBy(value: Json): Syntax | undefined {
  const text =
    typeof value === 'string'
      ? value
      : Object.values(value ?? {})
          .filter((form) => typeof form === 'string')
          .join('\n');
  // Most texts have no placeholder, and one test rules out every sign.
  return /[{%$]/.test(text) ? SIGNS.find(([, sign]) => sign.test(text))?.[0] : undefined;
}

/** Finds the syntax of one key prefix. Each text has a vote, so a few broken ones change nothing. */
export class SyntaxPoll {
  private readonly votes: Map<Syntax, number> = new Map();
  private usual: Syntax | undefined;

  add({ texts, syntax, usualSyntax }: Section): void {
    this.usual ??= syntax ?? usualSyntax;
    for (const { key, value } of texts) {
      if (value === undefined) continue;
      if (I18NEXT_PLURAL_KEY.test(key)) this.usual ??= 'i18next';
      const vote = syntax ?? syntaxShownBy(value);
      if (vote) this.votes.set(vote, (this.votes.get(vote) ?? 0) + 1);
    }
  }

  get winner(): Syntax {
    const ranked = [...this.votes].sort(
      ([a, ofA], [b, ofB]) => ofB - ofA || Number(b === this.usual) - Number(a === this.usual),
    );
    return ranked[0]?.[0] ?? this.usual ?? 'icu';
  }
}
