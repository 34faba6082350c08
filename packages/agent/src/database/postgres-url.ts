import { KeyfallError } from '@keyfall/sdk/internal';

/** Never quotes the URL: in a malformed one, any part may be the password. */
export function invalidUrl(cause: string): KeyfallError {
  return new KeyfallError(
    'INVALID_ARGUMENT',
    `The database URL ${cause}. Write it as postgres://user:password@host:5432/database, ` +
      'and percent-encode special characters in the password, such as %40 for @.',
  );
}

export function checkUrlForm(url: string): void {
  const afterHost = /^postgres(?:ql)?:\/\/[^/?#]*(.*)$/is.exec(url)?.[1];
  if (afterHost === undefined) throw invalidUrl('does not start with postgres://');
  // An unencoded "/", "?" or "#" ends a password early, and its pieces would pass for a port and a database.
  if (/[@#]/.test(afterHost)) throw invalidUrl('has an "@" or "#" after its host');
}

interface Target {
  user?: string;
  host: string;
  port: number;
  database?: string;
}

/** Writes the parts that the driver read from a URL, leaving out the password. */
export function describeTarget({ user = '', host, port, database = '' }: Target): string {
  if (!(port >= 1 && port <= 65_535)) throw invalidUrl('has a port outside 1 to 65535');
  const description = `postgres://${user}@${host.includes(':') ? `[${host}]` : host}:${port}/${database}`;
  // A mistyped separator leaves "password=…" inside another part.
  if (description.includes('=')) throw invalidUrl('has a parameter that does not follow "?" or "&"');
  return description;
}
