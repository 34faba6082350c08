import type { Host, Rig } from '../rig.ts';
import * as agent from './agent.ts';
import * as clocks from './clocks.ts';
import * as lostHistory from './lost-history.ts';
import * as network from './network.ts';
import * as postgres from './postgres.ts';

interface Fault {
  /** Breaks something, makes sure that it had its effect, and heals it. The hosts come in a random order. */
  inject(rig: Rig, hosts: Host[]): Promise<void>;
  /** Hooks may get a net difference. In other rounds they must get every revision that stays in the history. */
  forcesSnapshot?: boolean;
  isPooled?: boolean;
  /** Postgres then runs on `rig.databaseClock`, which takes libfaketime. */
  stepsDatabaseClock?: boolean;
}

/** The slowest come first, so that concurrent rounds end together. */
const faults = {
  pgbouncer: { inject: postgres.throughPgBouncer, isPooled: true },
  'database-clock-steps': { inject: clocks.stepDatabaseClock, stepsDatabaseClock: true },
  'host-clock-steps': { inject: clocks.stepHostClock },
  'wrong-host-clocks': { inject: clocks.hostsAheadAndBehind },
  failover: { inject: lostHistory.failOver },
  'silent-network': { inject: network.silentNetwork },
  'silent-replies': { inject: network.silentReplies },
  sigstop: { inject: agent.suspend },
  'crash-after-commits': { inject: postgres.crashAfterCommits },
  'restored-backup': { inject: lostHistory.restoreBackup },
  restart: { inject: postgres.restart },
  'kill-in-snapshot': { inject: agent.killInSnapshot, forcesSnapshot: true },
  'late-commit': { inject: postgres.lateCommit },
  'pruned-log': { inject: postgres.prune, forcesSnapshot: true },
  crash: { inject: postgres.crash },
  'kill-in-delta': { inject: agent.killInDelta },
  'kill-in-write': { inject: agent.killInWrite },
  'stale-socket': { inject: agent.restartOverStaleSocket },
  truncate: { inject: postgres.truncate },
  'terminated-backends': { inject: postgres.terminateBackends },
  'lost-database-replies': { inject: network.loseDatabaseReplies },
  'lost-agent-replies': { inject: network.loseAgentReplies },
};

export type FaultName = keyof typeof faults;
export const FAULTS: Record<FaultName, Fault> = faults;
export const FAULT_NAMES = Object.keys(faults) as FaultName[];
