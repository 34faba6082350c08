import { KeyfallError } from '../model/errors.ts';
import type { Link } from '../protocol/link.ts';

interface PendingCall {
  method: string;
  paramsJson(): string;
  timesSent: number;
  timer: NodeJS.Timeout;
  resolve(result: unknown): void;
  reject(error: KeyfallError): void;
}

/**
 * Calls that outlive a connection. Each is sent again, in order, on every new link until it has an
 * answer or its time is up. Its timer is also what keeps the process running meanwhile.
 */
export class CallQueue {
  private readonly pending = new Set<PendingCall>();
  private link: Link | undefined;
  private outage: KeyfallError | undefined;

  /** `deadline` is on the monotonic clock. `paramsJson` is asked each time that the call is sent. */
  call(method: string, paramsJson: () => string, deadline: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.timeOut(call), deadline - performance.now());
      const call: PendingCall = { method, paramsJson, timesSent: 0, timer, resolve, reject };
      this.pending.add(call);
      if (this.link) this.send(call, this.link);
    });
  }

  resume(link: Link): void {
    this.link = link;
    this.outage = undefined;
    for (const call of this.pending) this.send(call, link);
  }

  suspend(reason: KeyfallError): void {
    this.link = undefined;
    this.outage = reason;
  }

  failAll(reason: KeyfallError): void {
    for (const call of this.pending) this.fail(call, reason);
  }

  private send(call: PendingCall, link: Link): void {
    call.timesSent++;
    link.call(call.method, call.paramsJson()).then(
      (result) => this.settle(call).resolve(result),
      (error: KeyfallError) => {
        if (error === link.closedBy) return;
        // Only a refusal with a revision comes from the database, which knows of earlier tries.
        if (call.timesSent > 1 && !('revision' in error)) this.fail(call, error);
        else this.settle(call).reject(error);
      },
    );
  }

  private timeOut(call: PendingCall): void {
    const silence = new KeyfallError(
      'AGENT_UNAVAILABLE',
      'The agent did not answer in time. Check "keyfall status".',
    );
    this.fail(call, this.outage ?? silence);
  }

  private fail(call: PendingCall, reason: KeyfallError): void {
    this.settle(call).reject(call.method === 'write' && call.timesSent > 0 ? outcomeUnknown(reason) : reason);
  }

  private settle(call: PendingCall): PendingCall {
    clearTimeout(call.timer);
    this.pending.delete(call);
    return call;
  }
}

export function outcomeUnknown(cause: KeyfallError): KeyfallError {
  if (cause.code === 'OUTCOME_UNKNOWN') return cause;
  const message = `The write may or may not have been applied; read the entry to find out. ${cause.message}`;
  return new KeyfallError('OUTCOME_UNKNOWN', message, { cause });
}
