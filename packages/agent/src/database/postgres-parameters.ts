// libpq's connection parameters, from the URL and the environment. Each is honoured or refused by name:
// one that was silently ignored could lead to another database, or drop a protection that was asked for.
import { KeyfallError } from '@keyfall/sdk/internal';
import { invalidUrl, parseUrl } from './postgres-url.ts';

interface Rule {
  /** The environment variable that counts where the URL is silent. */
  variable?: string;
  /** The values that are honoured, if not all, and those in words. */
  accepts?: [pattern: RegExp, words: string];
  /** What to do instead of a parameter that is never honoured. */
  instead?: string;
}

function oneOf(...values: string[]): [RegExp, string] {
  return [new RegExp(`^(${values.join('|').replaceAll('.', '\\.')})$`), `only ${values.join(', ')}`];
}

const ONE_HOST = 'one host, not several. Give an address that leads to the primary';
const SECONDS: [RegExp, string] = [/^\d{1,6}$/, 'a whole number of seconds'];
const TLS_VERSIONS = oneOf('TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3');
const METHOD = '(password|md5|gss|sspi|scram-sha-256|oauth|none)';

const RULES = {
  host: { variable: 'PGHOST', accepts: [/^[^,]*$/, ONE_HOST] },
  port: { variable: 'PGPORT' },
  dbname: { variable: 'PGDATABASE' },
  user: { variable: 'PGUSER' },
  password: { variable: 'PGPASSWORD' },
  options: { variable: 'PGOPTIONS' },
  application_name: { variable: 'PGAPPNAME' },
  fallback_application_name: {},
  client_encoding: { accepts: [/^(utf-?8|unicode)$/i, 'only UTF8'] },
  connect_timeout: { variable: 'PGCONNECT_TIMEOUT', accepts: SECONDS },
  keepalives: { accepts: oneOf('0', '1') },
  keepalives_idle: { accepts: SECONDS },
  target_session_attrs: { variable: 'PGTARGETSESSIONATTRS', accepts: oneOf('any', 'primary', 'read-write') },
  load_balance_hosts: { accepts: oneOf('disable') },
  sslmode: {
    variable: 'PGSSLMODE',
    accepts: oneOf('disable', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'),
  },
  ssl: { accepts: oneOf('true', '1') },
  requiressl: { variable: 'PGREQUIRESSL', accepts: oneOf('0', '1') },
  sslnegotiation: { variable: 'PGSSLNEGOTIATION', accepts: oneOf('postgres', 'direct') },
  sslrootcert: { variable: 'PGSSLROOTCERT' },
  sslcert: { variable: 'PGSSLCERT' },
  sslkey: { variable: 'PGSSLKEY' },
  sslpassword: {},
  sslcrl: { variable: 'PGSSLCRL' },
  ssl_min_protocol_version: { variable: 'PGSSLMINPROTOCOLVERSION', accepts: TLS_VERSIONS },
  ssl_max_protocol_version: { variable: 'PGSSLMAXPROTOCOLVERSION', accepts: TLS_VERSIONS },
  sslcertmode: { variable: 'PGSSLCERTMODE', accepts: oneOf('allow') },
  sslsni: { variable: 'PGSSLSNI', accepts: oneOf('1') },
  sslcompression: { accepts: oneOf('0') },
  gssencmode: { variable: 'PGGSSENCMODE', accepts: oneOf('disable', 'prefer') },
  channel_binding: { variable: 'PGCHANNELBINDING', accepts: oneOf('disable', 'prefer', 'require') },
  require_auth: {
    variable: 'PGREQUIREAUTH',
    accepts: [
      new RegExp(`^(${METHOD}(,${METHOD})*|!${METHOD}(,!${METHOD})*)$`),
      'a list of methods, such as scram-sha-256,md5, or of methods to refuse, such as !password,!none',
    ],
  },
  hostaddr: { variable: 'PGHOSTADDR', instead: 'Give the address as the host.' },
  service: { variable: 'PGSERVICE', instead: "Put the service's parameters in the URL." },
  passfile: { instead: 'Set PGPASSFILE.' },
  sslcrldir: { variable: 'PGSSLCRLDIR', instead: 'Name one file with sslcrl.' },
  requirepeer: { variable: 'PGREQUIREPEER', instead: "Protect the socket's folder with its permissions." },
} satisfies Record<string, Rule>;

export type ParameterName = keyof typeof RULES;
export type Parameters = Partial<Record<ParameterName, string>>;

export function unusableParameter(message: string): KeyfallError {
  return new KeyfallError('INVALID_ARGUMENT', message);
}

/** No refusal quotes a value, since a mistyped separator can leave the password in any of them. */
export function readParameters(url: string, environment: NodeJS.ProcessEnv): Parameters {
  const given = new Map<string, string>();
  for (const [name, value] of parseUrl(url)) {
    if (!Object.hasOwn(RULES, name)) throw unknownParameter(name, url);
    given.set(name, value);
  }
  const parameters: Parameters = {};
  for (const [name, { variable, accepts, instead }] of Object.entries<Rule>(RULES)) {
    const value = given.get(name) || (variable && environment[variable]);
    if (!value) continue;
    const source = given.get(name) ? `${name} in the database URL` : `The environment variable ${variable}`;
    if (instead) throw unusableParameter(`${source} is not supported. ${instead}`);
    if (accepts && !accepts[0].test(value)) throw unusableParameter(`${source} takes ${accepts[1]}.`);
    parameters[name as ParameterName] = value;
  }
  const { port = '5432' } = parameters;
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65_535)
    throw invalidUrl('has a port outside 1 to 65535');
  return parameters;
}

function unknownParameter(name: string, url: string): KeyfallError {
  // What follows "password=" may be the rest of a password that has an unencoded "&".
  const beforePassword = url.split('password=')[0]!;
  const isSafe = /^\w{1,40}$/.test(name) && new RegExp(`[?&]${name}=`).test(beforePassword);
  if (!isSafe) return invalidUrl('has an unknown parameter, which may be part of the password');
  return unusableParameter(
    `${name} in the database URL is not supported. Remove it; docs/deployment.md lists the parameters.`,
  );
}
