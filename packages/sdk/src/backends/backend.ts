import type { LiveData } from '../live/live-data.ts';
import type { StatusTracker } from '../live/status.ts';
import type { Slots } from '../model/patterns.ts';
import type { HistoryPage, WriteResult } from '../protocol/messages.ts';

/** Where a resolver's data comes from and its writes go. */
export interface Backend {
  readonly data: LiveData;
  readonly status: StatusTracker;
  /** Writes apply in the order of these calls. `deadline` is on the clock of `performance.now()`. */
  write(writeJson: string, deadline: number): Promise<WriteResult>;
  sync(): Promise<void>;
  history(key: string, limit: number, before: string | undefined, where?: Slots): Promise<HistoryPage>;
  description(key: string): Promise<string | undefined>;
  close(): Promise<void>;
}
