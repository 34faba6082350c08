import type { Json } from '@keyfall/sdk';
import { tagOf } from '@keyfall/sdk/internal';
import { parseJson, placeIn, startOf, visitJson } from '../../parsing/json.ts';
import { invalidAt } from '../../parsing/place.ts';
import { parseCertainLocale } from '../locale.ts';
import { type InputFile, type Output, type OutputFile, SETTINGS_NAME, type Section } from './format.ts';
import { type Member, nest, rootLocale, sectionByPath, sectionsByRoot } from './tree.ts';

export function read(file: InputFile): Section[] {
  // Any JSON may lie beside the catalogs, and need not even be strict.
  if (!file.locale && !file.withoutLocale && !namesLocale(file)) return [];
  const members = parseMembers(file);
  const memberNamed = (name: string): Member | undefined => members.find((each) => each.name === name);
  const declaring = (field: string): InputFile => ({
    ...file,
    locale: file.locale ?? parseCertainLocale(String(memberNamed(field)?.value)),
  });

  // Flutter's ARB describes `key` in `@key`.
  if (/\.arb$/i.test(file.path) || memberNamed('@@locale')) {
    return sectionByPath(
      declaring('@@locale'),
      members.filter(({ name }) => !name.startsWith('@')),
    );
  }
  const angular =
    members.length === 2 &&
    typeof memberNamed('locale')?.value === 'string' &&
    memberNamed('translations')?.members;
  if (angular) return sectionByPath(declaring('locale'), angular);

  const texts = members.filter(({ name }) => name !== '$schema');
  const byRoot = file.namespace ? undefined : sectionsByRoot(file, texts, 'catalog');
  const agrees = ({ owner }: Section): boolean =>
    typeof owner === 'object' && tagOf(owner) === tagOf(file.locale!);
  return byRoot && (!file.locale || byRoot.every(agrees)) ? byRoot : sectionByPath(file, texts);
}

export function writeFlat(output: Output): OutputFile[] {
  return write(output, Object.fromEntries);
}

export function writeNested(output: Output): OutputFile[] {
  return write(output, nest);
}

function write({ catalogs, namespaces }: Output, shape: (entries: [string, Json][]) => Json): OutputFile[] {
  const files = new Map<string, [string, Json][]>();
  for (const { tag, entries } of catalogs) {
    for (const [key, value] of entries) {
      const namespace = tag && namespaces.find((each) => key.startsWith(`${each}:`));
      const path = namespace ? `${tag}/${namespace}.json` : `${tag || SETTINGS_NAME}.json`;
      if (!files.has(path)) files.set(path, []);
      files.get(path)!.push([namespace ? key.slice(namespace.length + 1) : key, value]);
    }
  }
  return [...files].map(([path, entries]) => ({
    path,
    text: `${JSON.stringify(shape(entries), null, 2)}\n`,
  }));
}

function namesLocale(file: InputFile): boolean {
  const [, first = ''] = /^\s*\{\s*"([^"]*)"\s*:\s*\{/.exec(file.text) ?? [];
  return (
    Boolean(rootLocale(file, first)) ||
    /^\s*\{.*"(@@locale|translations|defaultMessage)"\s*:/s.test(file.text)
  );
}

/** One streaming pass sees the repeated keys that `JSON.parse` would drop. */
function parseMembers({ path, text }: InputFile): Member[] {
  const start = startOf(path);
  const root: Member = { name: '', place: start };
  const open: Member[] = [];
  let member = root;
  let list = { offset: 0, place: start };
  visitJson(text, start, {
    onObjectBegin() {
      member.members = [];
      open.push(member);
    },
    onObjectEnd: () => void open.pop(),
    onObjectProperty(name, _offset, _length, line, character) {
      member = { name, place: placeIn(start, line, character) };
      open.at(-1)!.members!.push(member);
    },
    onLiteralValue(value) {
      member.value = value;
    },
    // A list is one value, so its inside is passed over here and parsed whole at its end.
    onArrayBegin(offset, _length, line, character) {
      list = { offset, place: placeIn(start, line, character) };
      return false;
    },
    onArrayEnd(offset, length) {
      member.value = parseJson(text.slice(list.offset, offset + length), list.place);
    },
  });
  if (root.members) return root.members;
  throw invalidAt(start, 'a catalog is one object of texts by key, such as {"greeting": "Hello"}.');
}
