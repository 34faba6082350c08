import type { MessagePort } from 'node:worker_threads';
import type { ErrorData } from '@keyfall/sdk/internal';
import type { Statement, StatementResult } from './session.ts';

export interface RunRequest {
  type: 'run';
  id: number;
  statement: Omit<Statement, 'signal'>;
  /** Present if the caller may still drop the statement. See `claim`. */
  ticket?: Int32Array | undefined;
  /** On the clock of `nowMs`. A statement whose turn comes later is dropped, as its caller has given up. */
  deadlineMs: number;
  /** The first statement of a lease takes the database's one session, and keeps it until `release`. */
  lease?: number;
}

export type Request =
  | RunRequest
  | { type: 'release'; lease: number }
  | { type: 'listen'; channel: string }
  | { type: 'attach'; port: MessagePort };

export type Reply =
  | { type: 'done'; id: number; outcome: StatementResult }
  | { type: 'failed'; id: number; error: ErrorData }
  | { type: 'wake'; channel: string; payload?: string };

export interface ThreadData {
  directory: string;
  /** The thread stops when this port closes. */
  port: MessagePort;
}

/**
 * The thread claims a statement's ticket to begin it, and the caller to drop it; only the first succeeds.
 * The ticket is shared memory, since a busy thread reads no messages.
 */
export function claim(ticket: Int32Array): boolean {
  return Atomics.exchange(ticket, 0, 1) === 0;
}

/** A steady clock that all threads share. */
export function nowMs(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}
