import assert from 'node:assert/strict';
import { lstatSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host, Rig } from '../rig.ts';
import { loseReplyToCommit, truncateAfter } from './network.ts';

/** Past the five seconds for which a confirmation counts. */
const LONG_FAULT_MS = 6000;

/** The others write on while it is down. */
async function killAndRestart(
  rig: Rig,
  { agent, services }: Host,
  whileDown = async () => {},
): Promise<void> {
  await rig.makeStale(services, () => agent.stop('SIGKILL'));
  assert(lstatSync(agent.socket).isSocket(), 'The agent left no socket behind.');
  await rig.progress(5);
  await whileDown();
  await agent.start();
}

export async function killInSnapshot(rig: Rig, [host]: Host[]): Promise<void> {
  // A new domain makes every agent load the namespace again, and send it to every service.
  const cutShort = truncateAfter(rig, host.toAgent, 'replies', '"sectionWords"', 600);
  await rig.sql(`UPDATE keyfall.namespaces SET domains = domains || '[{"name": "plan"}]'`);
  await cutShort;
  await killAndRestart(rig, host, async () => {
    const waiting = host.services.filter(({ resolver }) => !resolver.domains.includes('plan'));
    assert(waiting.length > 0, 'Every service got the whole snapshot.');
    // Its next life ends while it reads the entries from Postgres.
    const reading = truncateAfter(rig, host.toDatabase, 'requests', 'FETCH', 0, 'replies');
    host.agent.launch();
    await reading;
    await host.agent.stop('SIGKILL');
  });
}

export async function killInDelta(rig: Rig, [host]: Host[]): Promise<void> {
  await truncateAfter(rig, host.toAgent, 'replies', '"type":"delta"', rig.random.between(1, 70));
  await killAndRestart(rig, host);
}

export async function killInWrite(rig: Rig, [host]: Host[]): Promise<void> {
  await loseReplyToCommit(rig, host);
  await killAndRestart(rig, host);
}

export async function restartOverStaleSocket(rig: Rig, hosts: Host[]): Promise<void> {
  await Promise.all(hosts.map((host) => killAndRestart(rig, host)));
  await rig.addService(hosts[0], 'newcomer');
}

export async function suspend(rig: Rig, [{ agent, services }]: Host[]): Promise<void> {
  agent.process.child.kill('SIGSTOP');
  try {
    await Promise.all([sleep(LONG_FAULT_MS), rig.progress(20)]);
    const head = await rig.head();
    assert(
      services.every(({ resolver }) => resolver.revision < head - 5),
      'The services did not fall behind.',
    );
  } finally {
    agent.process.child.kill('SIGCONT');
  }
}
