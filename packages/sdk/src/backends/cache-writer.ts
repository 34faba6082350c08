import type { ErrorListener } from '../live/hooks.ts';
import { KeyfallError, toKeyfallError } from '../model/errors.ts';

const MIN_PAUSE_MS = 1000;
const MAX_RETRY_MS = 60_000;
/** The pause goes by size. Going by time, one slow sync of the disk would hold saves back for minutes. */
const BYTES_PER_PAUSE_MS = 4096;

/** Saves soon after a change, but never twice at once and never so often that it costs. */
export class CacheWriter {
  /** Resolves to how many bytes it wrote. */
  private readonly save: () => Promise<number>;
  private readonly report: ErrorListener;
  private isDirty = false;
  private isClosed = false;
  private hasFailed = false;
  private pauseMs = MIN_PAUSE_MS;
  private saving: Promise<void> | undefined;
  private pause: NodeJS.Timeout | undefined;

  constructor(save: () => Promise<number>, report: ErrorListener) {
    this.save = save;
    this.report = report;
  }

  markDirty(): void {
    this.isDirty = true;
    if (!this.saving && !this.pause && !this.isClosed) this.saveAfter(0);
  }

  /** Saves what has changed now. */
  async flush(): Promise<void> {
    while (this.saving) await this.saving;
    clearTimeout(this.pause);
    this.pause = undefined;
    if (!this.isDirty) return;
    this.saving = this.saveOnce();
    await this.saving;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.flush();
  }

  private async saveOnce(): Promise<void> {
    this.isDirty = false;
    try {
      this.pauseMs = Math.max(MIN_PAUSE_MS, (await this.save()) / BYTES_PER_PAUSE_MS);
      this.hasFailed = false;
    } catch (cause) {
      const message = `The cache could not be written, so a start during an outage may find older data or none: ${toKeyfallError(cause).message}`;
      if (!this.hasFailed) this.report(new KeyfallError('CACHE_FAILED', message, { cause }));
      this.hasFailed = true;
      this.isDirty = true;
      this.pauseMs = Math.min(MAX_RETRY_MS, 2 * this.pauseMs);
    }
    this.saving = undefined;
    if (!this.isClosed) this.saveAfter(this.pauseMs);
  }

  private saveAfter(delayMs: number): void {
    this.pause = setTimeout(() => void this.flush(), delayMs).unref();
  }
}
