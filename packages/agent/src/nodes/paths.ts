import { checkNamespace, checkText, type Glob, KeyfallError, parseGlob } from '@keyfall/sdk/internal';

export const EPHEMERALS = '/ephemerals/';
export const CONFIGURATIONS = '/configurations/';
const NAMESPACES = '/namespaces/';

export const VERBS = ['watch', 'tag', 'link'] as const;
export type Verb = (typeof VERBS)[number];

const MAX_PATH_BYTES = 1024;

/** The look-behind keeps a long run of slashes from being scanned once for each of them. */
const TRAILING_SLASHES = /(?<!\/)\/+$/;
/** How Noah's patterns begin. Its older releases use the singular. */
const NOAH_ROOT = /^\/\/noah(\/ephemeral|\/configuration)s?(?=\/|$)/;

export function withoutSlash(name: string): string {
  return name.replace(TRAILING_SLASHES, '');
}

/** The reserved last segment of what follows `/ephemerals/` or `/configurations/`, if it has one. */
export function verbOf(rest: string): Verb | undefined {
  return VERBS.find((verb) => rest.endsWith(`/${verb}`));
}

/** Refuses what no node was ever named. */
export function checkNodeName(name: string): void {
  checkText('The path', withoutSlash(name) || name, MAX_PATH_BYTES, 'INVALID_KEY');
}

/** The whole path under which a new node of this name is stored. */
export function parseNodePath(root: string, given: string): string {
  const name = withoutSlash(given);
  checkNodeName(name);
  if (!verbOf(`/${name}`)) return root + name;
  throw new KeyfallError(
    'INVALID_KEY',
    `A path cannot end in ${VERBS.join(', ')}, which are reserved. Choose another last segment.`,
  );
}

/** What a watch is on. */
export type Target =
  { path: string; namespace?: undefined } | { path: string; namespace: string; glob: Glob };

/** Takes a path as the store has it. */
export function targetOf(path: string): Target {
  if (!path.startsWith(NAMESPACES)) return { path: withoutSlash(path) };
  const [namespace, ...glob] = path.slice(NAMESPACES.length).split('/');
  return { path, namespace: checkNamespace(namespace), glob: parseGlob(glob.join('/')) };
}

/** The path to store for a watch on one node, or on keys. */
export function parseWatchPath(given: string): string {
  if (given.startsWith(NAMESPACES)) return targetOf(given).path;
  const node = splitRoot(given);
  if (node) return parseNodePath(node.root, node.name);
  throw new KeyfallError(
    'INVALID_KEY',
    'A watch is on /ephemerals/PATH, /configurations/NAME or /namespaces/NAME/GLOB.',
  );
}

/** The path to store for a watch on a node and all below it. */
export function parseWatchPattern(given: string): string {
  const node = splitRoot(`${given.replace(NOAH_ROOT, '$1s')}/`);
  if (!node || withoutSlash(given).endsWith('*')) {
    throw new KeyfallError(
      'INVALID_KEY',
      'A pattern is //noah/ephemerals or //noah/configurations, perhaps with a path, and covers all below without a *. For keys, send "path": "/namespaces/NAME/GLOB".',
    );
  }
  // A whole root is stored as the name "/", since agents of schema 1 fail on a watch without a name.
  return withoutSlash(node.name) === '' ? `${node.root}/` : parseNodePath(node.root, node.name);
}

/** A token's prefix. One that names no root is of ephemeral nodes. */
export function parseNodePrefix(given: string): string {
  const path = checkText('The prefix', given, MAX_PATH_BYTES, 'INVALID_ARGUMENT').replace(/^\/?/, '/');
  const { root, name } = splitRoot(`${path}/`) ?? { root: EPHEMERALS, name: path.slice(1) };
  return withoutSlash(root + name);
}

/** By whole segments: `acme` covers `acme/a`, but not `acme2`. */
export function isUnder(prefix: string, path: string): boolean {
  return path === prefix || path.startsWith(`${prefix}/`);
}

function splitRoot(path: string): { root: string; name: string } | undefined {
  const whole = path.replace(/^\/e\//, EPHEMERALS);
  const root = [EPHEMERALS, CONFIGURATIONS].find((each) => whole.startsWith(each));
  return root === undefined ? undefined : { root, name: whole.slice(root.length) };
}
