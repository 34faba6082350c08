import type { ErrorListener } from '../live/hooks.ts';
import { KeyfallError, toKeyfallError } from '../model/errors.ts';

const MIN_PAUSE_MS = 1000;
/** Saving takes at most about this share of the time, however large the data is. */
const PAUSE_PER_SAVE_MS = 50;

/** Saves soon after a change, but never twice at once and never so often that it costs. */
export class CacheWriter {
  private readonly save: () => Promise<void>;
  private readonly report: ErrorListener;
  private isDirty = false;
  private isClosed = false;
  private hasFailed = false;
  private saving: Promise<void> | undefined;
  private pause: NodeJS.Timeout | undefined;

  constructor(save: () => Promise<void>, report: ErrorListener) {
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
    const start = performance.now();
    try {
      await this.save();
      this.hasFailed = false;
    } catch (cause) {
      const message = `The cache could not be written, so a start during an outage may find older data or none: ${toKeyfallError(cause).message}`;
      if (!this.hasFailed) this.report(new KeyfallError('CACHE_FAILED', message, { cause }));
      this.hasFailed = true;
      this.isDirty = true;
    }
    this.saving = undefined;
    if (!this.isClosed)
      this.saveAfter(Math.max(MIN_PAUSE_MS, (performance.now() - start) * PAUSE_PER_SAVE_MS));
  }

  private saveAfter(delayMs: number): void {
    this.pause = setTimeout(() => void this.flush(), delayMs).unref();
  }
}
