import { encodeMessage, encodeSnapshot, runInSlices } from '@keyfall/sdk/internal';
import { encodeDelta, prepareDelta } from '../../feed/namespace.ts';
import type { Outbox } from '../outbox.ts';
import type { Sink } from '../subscription.ts';

/** Sends a subscription's news as frames. */
export function frameSink(outbox: Outbox): Sink {
  return {
    takesData: true,
    snapshot: ({ cursor, expiredThrough }, data) =>
      outbox.sendSnapshot(encodeSnapshot(cursor, data!, expiredThrough)),
    prepare: (delta) => runInSlices(prepareDelta(delta)),
    delta(delta) {
      for (const part of encodeDelta(delta)) outbox.send(part);
    },
    head: (head) => outbox.send(encodeMessage(head)),
    drained: () => outbox.drained(),
  };
}
