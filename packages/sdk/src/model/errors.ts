export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'INVALID_KEY'
  | 'INVALID_VALUE'
  | 'INVALID_PATTERN'
  | 'INVALID_DOMAIN'
  | 'INVALID_RESOLVER'
  | 'INVALID_FILE'
  | 'LIMIT_EXCEEDED'
  | 'UNKNOWN_DOMAIN'
  | 'UNKNOWN_NAMESPACE'
  | 'NAMESPACE_EXISTS'
  | 'DOMAIN_MISMATCH'
  | 'VERSION_CONFLICT'
  | 'SCHEMA_VIOLATION'
  | 'HISTORY_UNAVAILABLE'
  | 'NOT_FOUND'
  | 'UNAUTHORIZED'
  | 'FORBIDDEN'
  | 'CAPACITY_EXCEEDED'
  | 'HOOK_FAILED'
  | 'MISSING_TEXT'
  | 'MISSING_VALUE'
  | 'BROKEN_MESSAGE'
  | 'AGENT_UNAVAILABLE'
  | 'DATABASE_UNAVAILABLE'
  | 'DATABASE_ERROR'
  | 'WRITE_BLOCKED'
  | 'READ_ONLY'
  | 'STORE_CHANGED'
  | 'OUTCOME_UNKNOWN'
  | 'CORRUPT_SNAPSHOT'
  | 'CACHE_FAILED'
  | 'PROTOCOL_ERROR'
  | 'ALREADY_RUNNING'
  | 'CLOSED'
  | 'INTERNAL';

/** An error as it crosses a socket or a thread boundary. */
export interface ErrorData {
  code: ErrorCode;
  message: string;
  details?: Record<string, unknown>;
}

const BRAND = Symbol.for('keyfall.error');

/** Every failure that Keyfall reports. Programs should branch on `code`; messages may change. */
export class KeyfallError extends Error {
  override readonly name: string = 'KeyfallError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** A process may load both the ESM and the CommonJS build, each with its own class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

export function invalidArgument(message: string): KeyfallError {
  return new KeyfallError('INVALID_ARGUMENT', message);
}

export function toKeyfallError(error: unknown): KeyfallError {
  if (error instanceof KeyfallError) return error;
  return new KeyfallError('INTERNAL', error instanceof Error ? error.message : String(error), {
    cause: error,
  });
}

export function errorToData(error: unknown): ErrorData {
  const known = toKeyfallError(error);
  const { name: _name, code, ...details } = known;
  return { code, message: known.message, details };
}

export function errorFromData({ code, message, details }: ErrorData): KeyfallError {
  return Object.assign(new KeyfallError(code, message), details);
}
