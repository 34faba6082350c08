import type { FaultyProxy, Wire } from '../proxy.ts';
import type { Host, Rig } from '../rig.ts';

/** Lets a connection run until some bytes past a marker, and resolves once it has lost what came next. */
export async function truncateAfter(
  rig: Rig,
  proxy: FaultyProxy,
  direction,
  marker,
  bytes,
  losing = direction,
) {
  let caught: Wire | undefined;
  proxy.trap(direction, marker, (wire, offset) => {
    wire.allowance[losing] = losing === direction ? offset + bytes : bytes;
    caught = wire;
  });
  await rig.until(`a connection breaks off after ${marker}`, () => caught?.droppedBytes > 0);
  return caught;
}

/** How one of this writer's values begins, in the statement that commits it. */
const valueBy = (rig: Rig, host: Host, role = 'patient') => `\\"${role}${rig.hosts.indexOf(host)}#`;

/** Resolves once Postgres has answered a write that will be sent again, and the agent has not heard. */
export function loseReplyToCommit(rig: Rig, host: Host): Promise<Wire> {
  return truncateAfter(rig, host.toDatabase, 'requests', valueBy(rig, host), 0, 'replies');
}

/** The agent hears that a write is committed, and is cut off before it can read it from the log. */
export async function cutOffAfterCommit(rig: Rig, host: Host): Promise<void> {
  const { toDatabase } = host;
  let isCutOff = false;
  toDatabase.trap('requests', valueBy(rig, host), () =>
    toDatabase.trap('replies', '"changed"', () => {
      isCutOff = true;
      queueMicrotask(() => toDatabase.refuse());
    }),
  );
  await rig.until('an agent is cut off after a commit', () => isCutOff);
}

export async function loseDatabaseReplies(rig: Rig, hosts: Host[], times = 8): Promise<void> {
  const loseSeveral = async (host: Host) => {
    for (let count = 0; count < times; count++) (await loseReplyToCommit(rig, host)).cut();
  };
  await Promise.all(hosts.map(loseSeveral));
}

export async function loseAgentReplies(rig: Rig, hosts: Host[]): Promise<void> {
  const loseSeveral = async ({ toAgent }: Host) => {
    for (let count = 0; count < 6; count++) {
      (await truncateAfter(rig, toAgent, 'replies', '"changed"', 0)).cut();
      await rig.progress(3);
    }
  };
  await Promise.all(hosts.map(loseSeveral));
}

/** Begins as a write sets out, and lasts until the services have noticed and a write has run out of time. */
async function silence(rig: Rig, host: Host, role: string, ...directions): Promise<void> {
  const { toDatabase, services } = host;
  let since = Number.POSITIVE_INFINITY;
  toDatabase.trap('requests', valueBy(rig, host, role), () => {
    since = Date.now();
    toDatabase.stall(...directions);
  });
  await rig.until('a write times out in the silence', () =>
    rig.traffic.writes.some(
      ({ error, endedAt }) => endedAt > since && error && error.code !== 'VERSION_CONFLICT',
    ),
  );
  await rig.makeStale(services, () => {});
  toDatabase.heal();
}

/** The statement that was held back arrives in the end, long after the agent gave it up. */
export function silentNetwork(rig: Rig, [host]: Host[]): Promise<void> {
  return silence(rig, host, 'patient', 'requests', 'replies');
}

/** The write is committed, and its writer runs out of time before anyone can say so. */
export function silentReplies(rig: Rig, [host]: Host[]): Promise<void> {
  return silence(rig, host, 'hasty', 'replies');
}
