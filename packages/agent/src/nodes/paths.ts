import { checkNamespace, checkText, type Glob, KeyfallError, parseGlob } from '@keyfall/sdk/internal';

export const EPHEMERALS = '/ephemerals/';
export const CONFIGURATIONS = '/configurations/';
const NAMESPACES = '/namespaces/';

export const VERBS = ['watch', 'tag', 'link'] as const;
export type Verb = (typeof VERBS)[number];

const MAX_PATH_BYTES = 1024;

/** Splits what follows `/ephemerals/` or `/configurations/` into a node's whole path, and a reserved last segment. */
export function parseNodePath(root: string, rest: string): { path: string; verb: Verb | undefined } {
  const verb = VERBS.find((each) => rest.endsWith(`/${each}`));
  const name = checkText(
    'The path',
    verb ? rest.slice(0, -verb.length - 1) : rest,
    MAX_PATH_BYTES,
    'INVALID_KEY',
  );
  if (VERBS.some((each) => name === each || name.endsWith(`/${each}`))) {
    throw new KeyfallError(
      'INVALID_KEY',
      `A path cannot end in ${VERBS.join(', ')}, which are reserved. Choose another last segment.`,
    );
  }
  return { path: root + name, verb };
}

/** What a watch is on. */
export type Target =
  { path: string; namespace?: undefined } | { path: string; namespace: string; glob: Glob };

export function parseTarget(given: string): Target {
  if (given.startsWith(NAMESPACES)) {
    const [namespace, ...glob] = given.slice(NAMESPACES.length).split('/');
    return { path: given, namespace: checkNamespace(namespace), glob: parseGlob(glob.join('/')) };
  }
  const whole = withRoot(given);
  const root = [EPHEMERALS, CONFIGURATIONS].find((each) => whole.startsWith(each));
  const node = root && parseNodePath(root, whole.slice(root.length));
  if (node && !node.verb) return { path: node.path };
  throw new KeyfallError(
    'INVALID_KEY',
    'A watch is on /ephemerals/PATH, /configurations/NAME or /namespaces/NAME/GLOB.',
  );
}

/** A token's prefix. One that names no root is of ephemeral nodes. */
export function parseNodePrefix(given: string): string {
  const whole = withRoot(
    `${checkText('The prefix', given, MAX_PATH_BYTES, 'INVALID_ARGUMENT').replace(/^\/?/, '/')}/`.replace(
      /\/+$/,
      '/',
    ),
  );
  const isRooted = whole.startsWith(EPHEMERALS) || whole.startsWith(CONFIGURATIONS);
  return (isRooted ? whole : EPHEMERALS + whole.slice(1)).slice(0, -1);
}

/** By whole segments: `acme` covers `acme/a`, but not `acme2`. */
export function isUnder(prefix: string, path: string): boolean {
  return path === prefix || path.startsWith(`${prefix}/`);
}

function withRoot(path: string): string {
  return path.replace(/^\/e\//, EPHEMERALS);
}
