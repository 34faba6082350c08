// What a file's path says about its locale. Only that path counts, never the files beside it.
import { parse, resolve, sep } from 'node:path';
import { KeyfallError, type Locale, quote } from '@keyfall/sdk/internal';
import type { FoundFile } from './files.ts';
import { languageCodeOf, parseCertainLocale, parseLikelyLocale, parseLocale } from './locale.ts';

export interface Layout {
  locale?: Locale;
  /** i18next's namespace, if the path is laid out like `de/common.json` or `de.common.json`. */
  namespace?: string;
  /** Why the file must be skipped, whatever it holds. */
  problem?: string;
}

/** A part of the path that reads as a locale. */
interface Clue extends Layout {
  locale: Locale;
  text: string;
  isWholeName?: boolean;
}

type Parse = (text: string) => Locale | undefined;

const TOOL_FILES =
  /^(package(-lock)?\.json|composer\.json|[jt]sconfig\b.*\.json|(pnpm-\w+|crowdin|i18n-tasks|docker-compose\b.*)\.ya?ml|(application|log4j2?|logging|gradle|pom)(-.*)?\.properties)$/;
const CATALOG_FOLDERS = /^_?(locales?|i18n|l10n|langs?|languages|translations?)$/i;
const VARIANT = /^(@|[-_](x[-_]|\d|[A-Z]{2}$|(in)?formal|valencia|tarask|ijekav|pirate|pseudo|posix|POSIX))/;
const ENGLISH_WORDS = 'am an as be in is my no or so to'.split(' ');
const ABBREVIATIONS = 'eu ga hr id io it ml os ts'.split(' ');

export function layoutOf(file: FoundFile, extraLanguages: readonly string[]): Layout {
  const { dir, base, name, ext } = parse(resolve(file.path));
  if (TOOL_FILES.test(base)) return { problem: "it is a tool's own file" };
  const folders = dir.split(sep).reverse();
  if (folders[0] === 'LC_MESSAGES') {
    const locale = parseCertainLocale(folders[1]!);
    if (locale) return { locale };
    if (parseLocale(languageCodeOf(folders[1]!))) return { problem: variantProblem(folders[1]!) };
  }
  const known: Parse = (text) => parseLocale(text, extraLanguages);
  if (ext === '.properties') return bundleLayout(name, folders, known);
  // Of the folders above the one that was named, only the file's own can be its locale.
  const within = folders.slice(0, file.depth + 1);
  const layout = choose(file, inName(name, known), inFolders(name, within, known));
  if (layout) return layout;
  if (CATALOG_FOLDERS.test(folders[0]!)) return inDottedName(name, parseLikelyLocale) ?? {};
  const isLocaleFolder = CATALOG_FOLDERS.test(folders[1] ?? '');
  return (isLocaleFolder && inFolders(name, folders.slice(0, 1), parseLikelyLocale)) || {};
}

/** The cure for a file that was skipped, if a rare language may be the cause. */
export function rareLanguageHint(path: string): string {
  const { dir, name } = parse(resolve(path));
  const words = [...name.split('.'), name.split(/[-_]/).at(-1)!, parse(dir).base];
  const rare = words.find((word) => !parseLocale(word) && parseLikelyLocale(word));
  return rare ? hintFor(rare) : '';
}

function hintFor(rare: string): string {
  return ` (if ${rare} is one, add --languages ${languageCodeOf(rare)})`;
}

/** Java's packages look like locales (`de/acme/io`), so here the name decides. */
function bundleLayout(name: string, [folder = '', outer = '']: string[], known: Parse): Layout {
  const named = inName(name, known);
  if (named) return named;
  const [, rare = ''] = /_([a-z]{3})(?:_[A-Z]\w+)?$/.exec(name) ?? [];
  if (parseLikelyLocale(rare)) return { problem: `its name does not end in a known locale${hintFor(rare)}` };
  const clue = inFolders(name, [folder], known);
  return clue && (isPlain(clue) || CATALOG_FOLDERS.test(outer)) ? clue : {};
}

function choose(file: FoundFile, named: Clue | undefined, folder: Clue | undefined): Layout | undefined {
  if (!named || !folder) return named ?? folder;
  if (languageCodeOf(named.text) === languageCodeOf(folder.text)) {
    return folder.text.length > named.text.length ? { ...folder, namespace: named.namespace } : named;
  }
  if (isPlain(named) !== isPlain(folder)) return isPlain(named) ? named : folder;
  if (!named.isWholeName) return folder;
  if (file.depth === 0 || folder.namespace!.includes('/')) return named;
  throw new KeyfallError(
    'INVALID_FILE',
    `${file.path} has one locale as its folder and another as its name. Import that folder by itself if the name is right, or else rename the file.`,
  );
}

/** Whether a clue could hardly be anything but a locale. */
function isPlain({ text }: Clue): boolean {
  if (/[-_@][A-Z\d]/.test(text)) return true;
  const code = languageCodeOf(text);
  return code.length === 2 && !ENGLISH_WORDS.includes(code) && !ABBREVIATIONS.includes(code);
}

function best(clues: Clue[]): Clue | undefined {
  return clues.find(isPlain) ?? clues[0];
}

/** `folders` go from the file outwards. */
function inFolders(name: string, folders: string[], parse: Parse): Clue | undefined {
  const clues = folders.flatMap((text, index): Clue[] => {
    const locale = parse(text.replace(/\.lproj$/, ''));
    const namespace = [...folders.slice(0, index).reverse(), name].join('/');
    return locale ? [{ locale, text, namespace }] : [];
  });
  return best(clues);
}

function inName(name: string, parse: Parse): Clue | undefined {
  return inDottedName(name, parse) ?? amongWords(name, parse);
}

/** `de`, `de.common`, `messages.de` */
function inDottedName(name: string, parse: Parse): Clue | undefined {
  const whole = parse(name);
  if (whole) return { locale: whole, text: name, isWholeName: true };
  const parts = name.split('.');
  const clues = parts.flatMap((text, index): Clue[] => {
    const locale = parse(text);
    return locale ? [{ locale, text, ...(index === 0 && { namespace: parts.slice(1).join('.') }) }] : [];
  });
  return best(clues);
}

/** `messages_pt_BR`, `de-admin` */
function amongWords(name: string, parse: Parse): Clue | undefined {
  const cuts = [...name.matchAll(/[-_.@]/g)].map(({ index }) => index);
  const ends = [name.length, ...cuts.toReversed()];
  const clues: (Clue & { rest: string })[] = [];
  let taken = 0;
  for (const start of [0, ...cuts.map((cut) => cut + 1)]) {
    if (start < taken) continue;
    const end = ends.find((each) => each > start && parse(name.slice(start, each)));
    if (end === undefined) continue;
    const text = name.slice(start, end);
    // The BR of an unknown language's region is not Breton.
    if (/^[A-Z]{2}$/.test(text) && parseLikelyLocale(name.slice(0, start).split(/[-_.]/).at(-2) ?? ''))
      continue;
    clues.push({ locale: parse(text)!, text, rest: name.slice(end) });
    taken = end;
  }
  const clue =
    clues.find(({ rest }) => rest === '') ??
    clues.find(({ text }) => !ENGLISH_WORDS.includes(text.toLowerCase()));
  return clue && VARIANT.test(clue.rest) ? { ...clue, problem: variantProblem(clue.text + clue.rest) } : clue;
}

function variantProblem(text: string): string {
  return `${quote(text)} is more than a language, a script and a region. Import such a variant from a file named by its locale alone, with a --pattern of its own`;
}
