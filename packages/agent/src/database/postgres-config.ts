import { readFileSync } from 'node:fs';
import type { ConnectionOptions, SecureVersion } from 'node:tls';
import type { ClientConfig } from 'pg';
import { type ParameterName, type Parameters, unusableParameter } from './postgres-parameters.ts';
import { invalidUrl } from './postgres-url.ts';

const KEEPALIVE_IDLE_SECONDS = 10;

/** What `pg` needs for one connection. Files are read anew each time, so a renewed certificate is used. */
export function toClientConfig(parameters: Parameters): ClientConfig {
  const { host, port, dbname, user, password, options, channel_binding: binding } = parameters;
  const ssl = usesTls(parameters) && tlsOptions(parameters);
  const config = {
    host,
    port: port === undefined ? undefined : Number(port),
    database: dbname,
    user,
    password,
    options,
    application_name: parameters.application_name ?? parameters.fallback_application_name ?? 'keyfall-agent',
    keepAlive: parameters.keepalives !== '0',
    keepAliveInitialDelayMillis: 1000 * Number(parameters.keepalives_idle ?? KEEPALIVE_IDLE_SECONDS),
    ssl,
    sslnegotiation: (ssl && parameters.sslnegotiation) || 'postgres',
    enableChannelBinding: Boolean(ssl) && (binding === 'require' || binding === 'prefer'),
  };
  return config as ClientConfig;
}

function usesTls(parameters: Parameters): boolean {
  const { host, sslmode, sslrootcert, sslcert, sslkey, sslcrl, ssl } = parameters;
  const demands = ['channel_binding=require', 'sslrootcert=system', 'sslnegotiation=direct', 'requiressl=1'];
  const demand = demands.find((each) => Object.entries(parameters).some((pair) => pair.join('=') === each));
  if (sslmode === 'disable' && demand)
    throw unusableParameter(`${demand} needs TLS, which sslmode=disable turns off. Remove one of them.`);
  // Postgres offers no TLS on a Unix socket, and libpq ignores sslmode there.
  if (sslmode === 'disable' || host?.startsWith('/')) return false;
  return Boolean(sslmode ?? demand ?? ssl ?? sslrootcert ?? sslcert ?? sslkey ?? sslcrl);
}

/** Stricter than libpq, whose `require` and `prefer` take any certificate. */
function tlsOptions(parameters: Parameters): ConnectionOptions {
  const { sslmode, sslrootcert } = parameters;
  const read = (name: ParameterName): string | undefined => {
    const path = parameters[name];
    try {
      return path === undefined ? undefined : readFileSync(path, 'utf8');
    } catch (error) {
      throw invalidUrl(
        `needs an ${name} file that cannot be read (${(error as NodeJS.ErrnoException).code})`,
      );
    }
  };
  if (sslmode === 'no-verify' && sslrootcert)
    throw unusableParameter('sslmode=no-verify would ignore sslrootcert. Remove one of them.');
  const ca = sslrootcert === 'system' ? undefined : read('sslrootcert');
  return {
    ca,
    cert: read('sslcert'),
    key: read('sslkey'),
    passphrase: parameters.sslpassword,
    crl: read('sslcrl'),
    minVersion: parameters.ssl_min_protocol_version as SecureVersion | undefined,
    maxVersion: parameters.ssl_max_protocol_version as SecureVersion | undefined,
    rejectUnauthorized: sslmode !== 'no-verify',
    // Anybody can get a certificate from a public authority, so only a private one spares the host's name.
    ...(sslmode === 'verify-ca' && ca && { checkServerIdentity: () => undefined }),
  };
}
