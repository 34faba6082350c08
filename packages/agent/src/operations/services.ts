import type { Database } from '../database/database.ts';
import type { Follower } from '../feed/follower.ts';
import type { Loader } from '../feed/loader.ts';
import type { Tokens } from '../nodes/tokens.ts';
import type { CurrentStore } from '../store/current.ts';
import type { Committer } from './committer.ts';

/** The parts of a running agent that operations work with. */
export interface Services {
  database: Database;
  follower: Follower;
  loader: Loader;
  committer: Committer;
  store: CurrentStore;
  tokens: Tokens;
  dataDir: string;
  /** Until the data is loaded and every listener is open. */
  isStarting: boolean;
}
