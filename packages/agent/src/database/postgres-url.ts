import { KeyfallError } from '@keyfall/sdk/internal';

const URL_PARTS = /^postgres(?:ql)?:\/\/(?:([^/?#]*)@)?([^/?#]*)(?:\/([^?]*))?(?:\?(.*))?$/is;
const HOST_AND_PORT = /^(?:\[([^\]]*)\]|([^:]*))(?::(.*))?$/s;

/** Never quotes the URL: in a malformed one, any part may be the password. */
export function invalidUrl(cause: string): KeyfallError {
  return new KeyfallError(
    'INVALID_ARGUMENT',
    `The database URL ${cause}. Write it as postgres://user:password@host:5432/database, ` +
      'and percent-encode special characters in the password, such as %40 for @.',
  );
}

/**
 * Reads a URL as libpq does, into parameters under libpq's names, in the order of writing. A later one
 * replaces an earlier. `URL` would not do: it refuses an empty host and several hosts, and reads "+" as a space.
 */
export function parseUrl(url: string): [name: string, value: string][] {
  const afterHost = /^postgres(?:ql)?:\/\/[^/?#]*(.*)$/is.exec(url)?.[1];
  if (afterHost === undefined) throw invalidUrl('does not start with postgres://');
  // An unencoded "/", "?" or "#" ends a password early, and its pieces would pass for a port and a database.
  if (/[@#]/.test(afterHost)) throw invalidUrl('has an "@" or "#" after its host');
  const [, login = '', address = '', dbname = '', query = ''] = URL_PARTS.exec(url)!;
  const [user, password] = splitAtFirst(login, ':');
  // A list of hosts stays whole, to be refused as one.
  const [, bracketed, named = address, port] = (!address.includes(',') && HOST_AND_PORT.exec(address)) || [];
  const parts = Object.entries({ user, password, host: bracketed ?? named, port, dbname });
  return [
    ...parts.flatMap(([name, text]): [string, string][] => (text ? [[name, decode(text)]] : [])),
    ...query.split('&').filter(Boolean).map(parseParameter),
  ];
}

function parseParameter(pair: string): [string, string] {
  const [name, value] = splitAtFirst(pair, '=');
  if (value === undefined) throw invalidUrl('has a parameter without "="');
  // `URLSearchParams` and its like write the spaces between options so.
  return [decode(name), decode(name === 'options' ? value.replaceAll('+', ' ') : value)];
}

function splitAtFirst(text: string, separator: string): [string, string?] {
  const at = text.indexOf(separator);
  return at < 0 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

/** A "%" that starts no escape stands for itself. */
function decode(text: string): string {
  if (text.includes('%00')) throw invalidUrl('has a zero byte');
  try {
    return text.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  } catch {
    throw invalidUrl('has a percent-escape that is not UTF-8');
  }
}

interface Target {
  user?: string;
  host: string;
  port: number;
  database?: string;
}

/** Writes where the driver will connect, leaving out the password. */
export function describeTarget({ user = '', host, port, database = '' }: Target): string {
  const description = `postgres://${user}@${host.includes(':') ? `[${host}]` : host}:${port}/${database}`;
  // A mistyped separator leaves "password=…" inside another part.
  if (description.includes('=')) throw invalidUrl('has a parameter that does not follow "?" or "&"');
  return description;
}
