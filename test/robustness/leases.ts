// Entries that expire, in a namespace of their own, and processes that write and watch them on a host's clock.
import { createInterface } from 'node:readline';
import { startScript, type TestAgent } from '../support/agent.ts';
import type { Era, ExpiryEvidence, LeaseChange, Sighting } from './expiry.ts';

export const LEASES = 'leases';

/** Milliseconds on the monotonic clock, which all processes share. */
export const steadyNow = (): number => Number(process.hrtime.bigint() / 1_000_000n);

/** Takes each lease as soon as it is free, and reports what it holds ten times a second. */
const WITNESS = `
  import { setTimeout as sleep } from 'node:timers/promises';
  import { connect } from '@keyfall/sdk';
  const { WITNESS: name } = process.env;
  const service = await connect({ namespace: '${LEASES}', domains: [], create: true, timeoutMs: 15000, onError() {} });
  let answers = 0;
  setInterval(() => {
    const at = Number(process.hrtime.bigint() / 1_000_000n);
    const values = service.fetch('*').map(({ value }) => value);
    console.log(JSON.stringify({ at, revision: service.revision, status: service.status, values, answers }));
  }, 100);
  process.stdin.on('end', () => process.exit()).resume();
  for (let count = 0; ; count++) {
    const ttlSeconds = [2, 3, 60, 3600][count % 4];
    const error = await service
      .set('for ' + ttlSeconds, name + '#' + count, { ttlSeconds, ifAbsent: true })
      .then(() => undefined, (error) => error);
    if (!error || error.code === 'VERSION_CONFLICT') answers++;
    await sleep(100);
  }`;

export class Leases {
  /** By the name of the witness. */
  readonly sightings = new Map<string, Sighting[]>();
  /** The database's clock, between its steps. */
  readonly eras: Era[] = [];
  private readonly witnesses: ReturnType<typeof startScript>[] = [];

  constructor() {
    this.beginEra(0, 0);
  }

  /** The newest sighting of each witness, where it has one. */
  get latest(): (Sighting | undefined)[] {
    return [...this.sightings.values()].map((each) => each.at(-1));
  }

  addWitness(name: string, agent: TestAgent): void {
    const witness = startScript(WITNESS, { ...agent.env, ...agent.options.env, WITNESS: name });
    const sightings: Sighting[] = [];
    createInterface(witness.child.stdout).on('line', (line) => sightings.push(JSON.parse(line)));
    this.sightings.set(name, sightings);
    this.witnesses.push(witness);
  }

  beginEra(offsetMs: number, firstRevision: number): void {
    const from = steadyNow();
    const forever = Number.POSITIVE_INFINITY;
    this.eras.push({
      zeroMs: Date.now() + offsetMs - from,
      from,
      until: forever,
      firstRevision,
      lastRevision: forever,
    });
  }

  async stop(): Promise<void> {
    for (const { child } of this.witnesses) child.stdin.end();
    await Promise.all(this.witnesses.map(({ ended }) => ended));
  }

  async evidence(client): Promise<ExpiryEvidence> {
    const { rows } = await client.query(
      `SELECT revision::int, key, new_value AS value, keyfall.to_ms(written_at)::float8 AS "writtenAt",
         keyfall.to_ms(old_expires_at)::float8 AS "oldExpiresAt", keyfall.to_ms(new_expires_at)::float8 AS "expiresAt"
       FROM keyfall.changes JOIN keyfall.revisions USING (revision) WHERE namespace = $1 ORDER BY revision, sequence`,
      [LEASES],
    );
    return { changes: rows as LeaseChange[], sightings: this.sightings, eras: this.eras };
  }
}
