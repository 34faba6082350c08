import { KeyfallError } from '@keyfall/sdk/internal';

interface Facts {
  sent: boolean;
  sqlState?: string;
  constraint?: string;
}

/** Never has a `cause`, since a driver's error can hold stored values. */
export class DatabaseError extends KeyfallError {
  /** False only when the statement surely never reached a server. */
  declare readonly sent: boolean;
  declare readonly sqlState?: string;
  declare readonly constraint?: string;

  constructor(code: 'DATABASE_UNAVAILABLE' | 'DATABASE_ERROR', message: string, facts: Facts) {
    super(code, message);
    Object.assign(this, facts);
  }

  /** Goes by shape, so that it also knows an error that `errorFromData` rebuilt in another thread. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof KeyfallError && 'sent' in value;
  }
}

/** Those of any error. One that is not the database's has no state, and was not sent. */
export function factsOf(error: unknown): { sqlState: string; sent: boolean } {
  const { sqlState = '', sent = false } = error instanceof DatabaseError ? error : {};
  return { sqlState, sent };
}

export function unavailable(message: string, sent: boolean): DatabaseError {
  return new DatabaseError('DATABASE_UNAVAILABLE', message, { sent });
}

export function closedError(sent: boolean): DatabaseError {
  return unavailable(
    'The database was closed, since the agent is stopping. Try again once it is back.',
    sent,
  );
}

export function busyError(timeoutMs: number, sent: boolean): DatabaseError {
  return unavailable(
    `The database stayed busy for ${timeoutMs} ms. Try again, or check its load and locks.`,
    sent,
  );
}

export const CANCELLED = '57014';

/** For a statement whose signal aborted before it began. */
export function cancelledError(): DatabaseError {
  const message = 'The statement was cancelled before it began.';
  return new DatabaseError('DATABASE_ERROR', message, { sent: false, sqlState: CANCELLED });
}

/** The fields of Postgres's error report that may be kept. Both drivers use these names. */
export interface ServerReport {
  message: string;
  code?: string;
  constraint?: string;
}

/** Connection faults, too many connections, shutdowns, and sessions that the server timed out. */
const UNAVAILABLE_STATE = /^(08(?!P01)|53300|57P|25P0[34])/;
/** The messages of this class quote the offending input. */
const DATA_EXCEPTION_STATE = /^22/;
const OUR_STATE = /^KF/;
/** Raised by a function, which may be an operator's own trigger and may say anything. */
const RAISED_STATE = /^P0/;

/** The settings that end a statement or a session. Postgres's messages, which may be translated, do not name them. */
const SETTING_BY_STATE: Record<string, string> = {
  [CANCELLED]: 'statement_timeout',
  '25P03': 'idle_in_transaction_session_timeout',
  '25P04': 'transaction_timeout',
  '57P05': 'idle_session_timeout',
};

export function fromServerReport(report: ServerReport, connectionLost = false): DatabaseError {
  const { code: sqlState = 'XX000', constraint } = report;
  if (DATA_EXCEPTION_STATE.test(sqlState)) {
    const message =
      `Postgres refused a value as malformed or out of range (SQLSTATE ${sqlState}). ` +
      "Check the input; the server's log has the details.";
    return new DatabaseError('DATABASE_ERROR', message, { sent: true, sqlState });
  }
  const facts = { sent: true, sqlState, ...(constraint && { constraint }) };
  if (OUR_STATE.test(sqlState)) return new DatabaseError('DATABASE_ERROR', report.message, facts);
  const code = connectionLost || UNAVAILABLE_STATE.test(sqlState) ? 'DATABASE_UNAVAILABLE' : 'DATABASE_ERROR';
  const setting = SETTING_BY_STATE[sqlState];
  const advice = setting ? ` If nobody asked for that, check the server's ${setting}.` : '';
  return new DatabaseError(
    code,
    `Postgres reported: ${report.message} (SQLSTATE ${sqlState}).${advice}`,
    facts,
  );
}

const CONNECT_ADVICE: [sign: RegExp, advice: string][] = [
  [/^ECONNREFUSED/, 'the connection was refused. Start Postgres, or correct the host and port in the URL.'],
  [/^(ENOTFOUND|EAI_)/, 'the host name is unknown. Correct it in the URL, or check DNS.'],
  [/^ENOENT/, 'there is no socket in that folder. Start Postgres, or correct the host and port in the URL.'],
  [
    /^(ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)/,
    'the server did not answer in time. Check the host and port in the URL, and any firewall on the way.',
  ],
  [
    /^28P01|authentication failed/,
    'the user or password was refused. Correct them in the URL, and percent-encode special characters.',
  ],
  [/password must be a/, 'the server wants a password. Add it to the URL, or set PGPASSWORD.'],
  [
    /^28000/,
    'the server does not admit this user from here. Check the user in the URL and pg_hba.conf, ' +
      'add sslmode=verify-full if the server requires TLS, and sslcert and sslkey if it wants a certificate.',
  ],
  [/^3D000|no such database/, 'the database does not exist. Create it with createdb, or correct the URL.'],
  [/^42501/, 'this user may not connect to the database. Grant it CONNECT, or use another user.'],
  [/^53300/, 'the server has too many connections. Raise max_connections, or put PgBouncer in front of it.'],
  [/^57P03/, 'the server is starting or stopping. Try again shortly.'],
  [/does not support SSL/, 'the server does not offer TLS. Turn on its ssl setting, or use sslmode=disable.'],
  [
    /^\w*(CERT|UNABLE_TO_VERIFY)/,
    "the server's TLS certificate could not be verified. Name its authority with sslrootcert=FILE, " +
      'and use the host name that the certificate gives.',
  ],
  [/SSL|TLS/, 'the TLS handshake failed. Check the port, sslmode, sslcert and sslkey in the URL.'],
];

export function fromConnectFailure(error: Error & { code?: string }, description: string): DatabaseError {
  const signs = `${error.code} ${error.message}`;
  const advice =
    CONNECT_ADVICE.find(([sign]) => sign.test(signs))?.[1] ??
    `${error.message || error.code}. Check that the URL names a running Postgres server.`;
  return new DatabaseError('DATABASE_UNAVAILABLE', `Cannot connect to ${description}: ${advice}`, {
    sent: false,
    ...('severity' in error && { sqlState: error.code }),
  });
}

export interface LoggedError {
  code: string;
  message?: string;
  sqlState?: string;
  constraint?: string;
  /** Where an unexpected error was thrown. */
  frames?: string[];
}

/** Keeps only messages known to hold no values: `JSON.parse`, for one, quotes its input. */
export function describeForLog(error: unknown): LoggedError {
  if (error instanceof DatabaseError) {
    const { code, message, sqlState, constraint } = error;
    return { code, sqlState, constraint, ...(!RAISED_STATE.test(sqlState ?? '') && { message }) };
  }
  if (error instanceof KeyfallError) {
    const wrapsAnother = error.code === 'INTERNAL' && error.cause !== undefined;
    return wrapsAnother ? describeForLog(error.cause) : { code: error.code, message: error.message };
  }
  if (!(error instanceof Error)) return { code: 'INTERNAL' };
  const { code = error.name, syscall, message, stack = '' } = error as NodeJS.ErrnoException;
  if (syscall) return { code, message };
  const frames = stack
    .split('\n')
    .slice(message.split('\n').length)
    .filter((line) => line.startsWith('    at '));
  return { code, frames: frames.slice(0, 5).map((frame) => frame.trim()) };
}
