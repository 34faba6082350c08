import { encodeMessage } from '@keyfall/sdk/internal';
import { encodeDelta } from '../../feed/namespace.ts';
import type { Outbox } from '../outbox.ts';
import type { Sink } from '../subscription.ts';

/** Sends a subscription's news as frames. */
export function frameSink(outbox: Outbox): Sink {
  return {
    delta: (delta) => outbox.send(encodeDelta(delta)),
    head: (head) => outbox.send(encodeMessage(head)),
    drained: () => outbox.drained(),
    snapshot(namespace, seenRevision) {
      const { snapshot, deltas } = namespace.framesFromScratch(seenRevision);
      outbox.sendSnapshot(snapshot);
      for (const frame of deltas) outbox.send(frame);
    },
  };
}
