// The check that nobody drops a living entry or keeps a dead one. Only the database's clock decides which is which.

/** What a service held at one moment of the monotonic clock. */
export interface Sighting {
  at: number;
  revision: number;
  status: string;
  values: string[];
  /** How many of its writes have succeeded or met a conflict. */
  answers: number;
}

/** A row of the log. Its times are by the database's clock. */
export interface LeaseChange {
  revision: number;
  /** `for SECONDS` */
  key: string;
  value: string | null;
  writtenAt: number;
  oldExpiresAt: number | null;
  expiresAt: number | null;
}

/** A stretch without a step of the database's clock. It overlaps the next until every reader can know of the step. */
export interface Era {
  /** Added to the monotonic clock, it gives the database's. */
  zeroMs: number;
  from: number;
  until: number;
  firstRevision: number;
  lastRevision: number;
}

export interface ExpiryEvidence {
  changes: LeaseChange[];
  sightings: Map<string, Sighting[]>;
  eras: Era[];
}

/** A reader learns the database's time over a network, on a busy machine. */
const MARGIN_MS = 1000;
/** A write may wait this long between its call and its commit. */
const WRITE_TIMEOUT_MS = 15_000;

export function* expiresOnTime({ changes, sightings, eras }: ExpiryEvidence) {
  for (const { revision, key, value, writtenAt, oldExpiresAt, expiresAt } of changes) {
    const erasThen = eras.filter((era) => era.firstRevision <= revision && revision <= era.lastRevision);
    if (erasThen.length > 1) continue;
    // Every write has ifAbsent, and nothing but expiry deletes.
    if (oldExpiresAt > writtenAt + 1)
      yield `Revision ${revision} ended the lease "${key}" ${oldExpiresAt - writtenAt} ms early.`;
    const shortfallMs = 1000 * Number(key.split(' ')[1]) - (expiresAt - writtenAt);
    if (value !== null && (shortfallMs > WRITE_TIMEOUT_MS || shortfallMs < -MARGIN_MS))
      yield `Revision ${revision} gave the lease "${key}" ${expiresAt - writtenAt} ms.`;
  }
  for (const [name, seen] of sightings) {
    for (const { at, revision, values } of seen) {
      const rows = new Map(
        changes.filter((each) => each.revision <= revision).map((each) => [each.key, each]),
      );
      const begun = eras.filter(({ from }) => from <= at);
      for (const { revision: written, value, expiresAt } of rows.values()) {
        if (value === null) continue;
        const leftMs = (era: Era) => expiresAt - (era.zeroMs + Math.min(at, era.until));
        // What has rightly expired need not come back when the clock does.
        const isAlive = begun.every((era) => era.lastRevision < written || leftMs(era) > MARGIN_MS);
        const isDead = begun.every((era) => era.until < at || leftMs(era) < -MARGIN_MS);
        if (isAlive && !values.includes(value))
          yield `${name} lacked ${value}, which had ${leftMs(begun.at(-1))} ms to live.`;
        if (isDead && values.includes(value))
          yield `${name} held ${value} ${-leftMs(begun.at(-1))} ms after its expiry.`;
      }
    }
  }
}
