import type { ErrorCode } from '@keyfall/sdk';

export const EXIT = {
  /** Not an error: `get` found no match, or `status` found the agent stale. */
  negative: 1,
  badInput: 2,
  unavailable: 3,
  refused: 4,
  outcomeUnknown: 5,
  fault: 6,
} as const;

export const EXIT_CODES: Record<ErrorCode, number> = {
  INVALID_ARGUMENT: EXIT.badInput,
  INVALID_KEY: EXIT.badInput,
  INVALID_VALUE: EXIT.badInput,
  INVALID_PATTERN: EXIT.badInput,
  INVALID_DOMAIN: EXIT.badInput,
  INVALID_RESOLVER: EXIT.badInput,
  INVALID_FILE: EXIT.badInput,
  LIMIT_EXCEEDED: EXIT.badInput,
  UNKNOWN_DOMAIN: EXIT.badInput,
  UNKNOWN_NAMESPACE: EXIT.badInput,
  AGENT_UNAVAILABLE: EXIT.unavailable,
  DATABASE_UNAVAILABLE: EXIT.unavailable,
  WRITE_BLOCKED: EXIT.unavailable,
  NAMESPACE_EXISTS: EXIT.refused,
  DOMAIN_MISMATCH: EXIT.refused,
  VERSION_CONFLICT: EXIT.refused,
  SCHEMA_VIOLATION: EXIT.refused,
  HISTORY_UNAVAILABLE: EXIT.refused,
  READ_ONLY: EXIT.refused,
  STORE_CHANGED: EXIT.refused,
  ALREADY_RUNNING: EXIT.refused,
  OUTCOME_UNKNOWN: EXIT.outcomeUnknown,
  DATABASE_ERROR: EXIT.fault,
  HOOK_FAILED: EXIT.fault,
  CORRUPT_SNAPSHOT: EXIT.fault,
  CACHE_FAILED: EXIT.fault,
  PROTOCOL_ERROR: EXIT.fault,
  CLOSED: EXIT.fault,
  INTERNAL: EXIT.fault,
};
