// What JSON and YAML share: between nested mappings and dotted keys.
import type { Json } from '@keyfall/sdk';
import { type Locale, PLURAL_CATEGORIES, quote } from '@keyfall/sdk/internal';
import { invalidAt, type Place } from '../../parsing/place.ts';
import { parseLikelyLocale, parseLocale } from '../locale.ts';
import type { InputFile, Section, Text } from './format.ts';

/** A name in a mapping, with either a mapping of its own or a value. */
export interface Member {
  name: string;
  place: Place;
  members?: Member[];
  value?: Json;
}

/** `rails` keeps empty texts and plural mappings, and `settings` keep every value as it is. */
export type Dialect = 'catalog' | 'rails' | 'settings';

const DESCRIPTOR_FIELDS = ['id', 'defaultMessage', 'description', 'file', 'start', 'end', 'line', 'col'];
const NESTING_LIMIT = 16;

/** The section of a file whose locale, if it has one, is in its path. */
export function sectionByPath(file: InputFile, members: Member[]): Section[] {
  const { locale, namespace } = file;
  if (locale) {
    return [
      {
        owner: locale,
        namespace,
        usualSyntax: namespace ? 'i18next' : undefined,
        texts: flatten(members, 'catalog'),
      },
    ];
  }
  if (file.withoutLocale) return [{ owner: 'settings', texts: flatten(members, 'settings') }];
  const isExtracted =
    members.length > 0 && members.every((each) => each.members && isDescriptor(each.members));
  return isExtracted ? [{ owner: 'base', texts: flatten(members, 'catalog') }] : [];
}

/** A section for each root key, if all of them are locales. */
export function sectionsByRoot(file: InputFile, roots: Member[], dialect: Dialect): Section[] | undefined {
  const locales = roots.map((root) =>
    root.members || root.value === null ? rootLocale(file, root.name) : undefined,
  );
  if (roots.length === 0 || locales.includes(undefined)) return undefined;
  return roots.map(({ members = [] }, index) => ({
    owner: locales[index]!,
    usualSyntax: dialect === 'rails' ? 'rails' : undefined,
    texts: flatten(members, dialect),
  }));
}

/** A rare language is certain once both the file's name and its root key have it. */
export function rootLocale({ path, extraLanguages }: InputFile, name: string): Locale | undefined {
  const isFileName = /([^./\\]+)\.\w+$/.exec(path)?.[1] === name && parseLikelyLocale(name);
  return isFileName || parseLocale(name, extraLanguages);
}

function flatten(members: Member[], dialect: Dialect, prefix = '', texts: Text[] = []): Text[] {
  for (const member of members) {
    const key = prefix + member.name;
    const value = member.members ? singleValue(member.members, dialect) : member.value;
    if (value === undefined) {
      flatten(member.members!, dialect, `${key}.`, texts);
      continue;
    }
    const isGap = value === null ? dialect !== 'settings' : value === '' && dialect === 'catalog';
    texts.push({ key, value: isGap ? undefined : value, place: member.place });
  }
  return texts;
}

export function objectOf(members: Member[]): Json {
  const values = new Map<string, Json>();
  for (const { name, place, members: inner, value } of members) {
    if (values.has(name)) throw invalidAt(place, `this mapping has ${quote(name)} twice. Keep one.`);
    values.set(name, inner ? objectOf(inner) : value!);
  }
  return Object.fromEntries(values);
}

/** The value of a mapping that is one entry and not a group of them. */
function singleValue(members: Member[], dialect: Dialect): Json | undefined {
  if (dialect === 'settings') return undefined;
  if (isDescriptor(members)) return members.find(({ name }) => name === 'defaultMessage')!.value;
  const isRails = dialect === 'rails' || members.some(({ value }) => String(value).includes('%{count}'));
  if (!isRails || !isPlural(members.map(({ name }) => name)) || members.some((each) => each.members))
    return undefined;
  // Translation tools leave the forms that nobody has filled in null.
  const forms = members.filter(({ value }) => value !== null);
  return forms.some(({ name }) => name === 'other') ? objectOf(forms) : null;
}

function isPlural(names: string[]): boolean {
  return names.includes('other') && names.every((name) => PLURAL_CATEGORIES.includes(name));
}

/** FormatJS extracts `{ defaultMessage, description }` for each id. */
function isDescriptor(members: Pick<Member, 'name' | 'value'>[]): boolean {
  return (
    members.some(({ name, value }) => name === 'defaultMessage' && typeof value === 'string') &&
    members.every(({ name }) => DESCRIPTOR_FIELDS.includes(name))
  );
}

/** Nests keys at their dots. A key stays dotted where nesting would split a sentence or change its meaning. */
export function nest(entries: Iterable<[string, Json]>, depth = 0): Record<string, Json> {
  const all = new Map(entries);
  const groups = new Map<string, [string, Json][]>();
  const nested = new Map<string, Json>();
  for (const [key, value] of all) {
    const [, head, rest] = /^([^.\s]+)\.([^.\s].*)$/s.exec(key) ?? [];
    if (!head || all.has(head) || depth >= NESTING_LIMIT) nested.set(key, value);
    else if (groups.has(head)) groups.get(head)!.push([rest!, value]);
    else groups.set(head, [[rest!, value]]);
  }
  for (const [head, group] of groups) {
    const members = group.map(([name, value]) => ({ name, value }));
    if (isPlural(members.map(({ name }) => name)) || isDescriptor(members)) {
      for (const [rest, value] of group) nested.set(`${head}.${rest}`, value);
    } else nested.set(head, nest(group, depth + 1));
  }
  return Object.fromEntries([...nested].sort(([a], [b]) => (a < b ? -1 : 1)));
}
