import { KeyfallError, quote, toKeyfallError } from '@keyfall/sdk/internal';
import { factsOf } from '../database/errors.ts';
import { MISSING_OBJECT_STATES } from '../database/states.ts';

const ADOPT = 'It keeps serving the old data. Point it back, or restart it with --adopt-store.';

export function otherStore(): KeyfallError {
  return new KeyfallError(
    'STORE_CHANGED',
    `The database holds another store than the agent was serving. ${ADOPT}`,
  );
}

export function emptyStore(): KeyfallError {
  return new KeyfallError(
    'STORE_CHANGED',
    `The database no longer holds the store that the agent was serving. ${ADOPT}`,
  );
}

const STANDBY = 'The database is a standby or a logical subscriber. The agent is waiting for a primary.';

export function onStandby(): KeyfallError {
  return new KeyfallError('DATABASE_UNAVAILABLE', STANDBY);
}

export function isStandbyProblem(problem: KeyfallError): boolean {
  return problem.message === STANDBY;
}

export function notReadBack(): KeyfallError {
  return new KeyfallError(
    'DATABASE_UNAVAILABLE',
    'The database failed before the agent could read the write back. Check "keyfall status".',
  );
}

export function notLoaded(namespace: string): KeyfallError {
  return new KeyfallError(
    'DATABASE_UNAVAILABLE',
    `The agent is still loading the namespace ${quote(namespace)}. Try again shortly.`,
  );
}

/** It names no other namespace, since a token may be limited to this one. */
export function unknownNamespace(namespace: string): KeyfallError {
  return new KeyfallError(
    'UNKNOWN_NAMESPACE',
    `There is no namespace ${quote(namespace)}. Create it with "keyfall namespace create ${namespace}", or with create: true.`,
  );
}

export function namespaceReplaced(namespace: string): KeyfallError {
  return new KeyfallError(
    'STORE_CHANGED',
    `The namespace ${quote(namespace)} is gone, or is now another store's. This service keeps its data. Restart it to adopt what is there now.`,
  );
}

export function toFeedProblem(error: unknown): KeyfallError {
  const isGone = MISSING_OBJECT_STATES.includes(factsOf(error).sqlState);
  return isGone ? emptyStore() : toKeyfallError(error);
}
