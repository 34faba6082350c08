// The round's own services share the test's clock, so a host with a wrong one has only witnesses.
import { setTimeout as sleep } from 'node:timers/promises';
import { TestClock } from '../../support/clock.ts';
import { steadyNow } from '../leases.ts';
import type { Host, Rig } from '../rig.ts';

const HOUR_MS = 3_600_000;
/** The short leases are then dead by more than the check's margin. */
const OUTAGE_MS = 4500;

/** Resolves once every witness is live, is past the present head, and has had each kind of write answered again. */
async function witnessesGoOn(rig: Rig): Promise<void> {
  const { leases } = rig;
  const head = await rig.head();
  const before = leases.latest.map((sighting) => sighting?.answers ?? 0);
  await rig.until('every witness follows and writes', () =>
    leases.latest.every(
      (each, index) => each?.status === 'live' && each.revision > head && each.answers >= before[index] + 5,
    ),
  );
}

/** Without Postgres no delete arrives, so only their own clocks can make the readers drop a lease. */
async function duringOutage(rig: Rig, hosts: Pick<Host, 'toDatabase'>[], act = () => {}): Promise<void> {
  for (const { toDatabase } of hosts) toDatabase.refuse();
  act();
  await sleep(OUTAGE_MS);
  for (const { toDatabase } of hosts) toDatabase.heal();
  await witnessesGoOn(rig);
}

/** A newcomer gets its snapshot from the agent, and so shows what the agent has dropped. */
async function addNewcomers(rig: Rig, hosts: Pick<Host, 'agent'>[]): Promise<void> {
  for (const { agent } of hosts) rig.leases.addWitness(`witness${rig.leases.sightings.size}`, agent);
  await witnessesGoOn(rig);
}

export async function hostsAheadAndBehind(rig: Rig): Promise<void> {
  const hosts = await Promise.all([90_000, -90_000].map((offsetMs) => rig.addAgent(new TestClock(offsetMs))));
  await addNewcomers(rig, hosts);
  await duringOutage(rig, hosts);
  await addNewcomers(rig, hosts);
}

export async function stepHostClock(rig: Rig): Promise<void> {
  const clock = new TestClock();
  const host = await rig.addAgent(clock);
  await addNewcomers(rig, [host]);
  clock.step(2 * HOUR_MS);
  await addNewcomers(rig, [host]);
  await duringOutage(rig, [host], () => clock.step(-4 * HOUR_MS));
  await duringOutage(rig, [host], () => clock.step(4 * HOUR_MS));
  clock.step(-4 * HOUR_MS);
  await witnessesGoOn(rig);
}

export async function stepDatabaseClock(rig: Rig, hosts: Host[]): Promise<void> {
  const { leases, databaseClock } = rig;
  await addNewcomers(rig, hosts.slice(0, 2));
  // The first step ends the minute's lease and spares the hour's.
  for (const stepMs of [HOUR_MS / 2, -2 * HOUR_MS]) {
    const ending = leases.eras.at(-1);
    leases.beginEra(databaseClock.offsetMs + stepMs, await rig.head());
    databaseClock.step(stepMs);
    await witnessesGoOn(rig);
    Object.assign(ending, { lastRevision: await rig.head(), until: steadyNow() });
    await duringOutage(rig, hosts.slice(0, 1));
  }
}
