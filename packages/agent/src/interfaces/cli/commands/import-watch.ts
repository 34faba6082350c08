import { setTimeout as sleep } from 'node:timers/promises';
import { type ErrorCode, toKeyfallError } from '@keyfall/sdk/internal';
import { watch } from 'chokidar';
import { listFiles } from '../../../catalogs/files.ts';
import { findDoubt, type Scan, sameScans, scanFiles } from '../../../catalogs/scan.ts';
import { Signal } from '../../../system/signal.ts';
import { EXIT, EXIT_CODES } from '../exit-codes.ts';
import { note, printData, warn } from '../output.ts';
import { ImportConflict, type ImportSummary, outcomeLine, summaryLines } from './import-report.ts';
import { describeSkip, type ImportOptions, runImport } from './import-run.ts';

/** The files must look the same twice, this far apart, so that a checkout arrives as one revision. */
const QUIET_MS = 200;
/** Events miss some symlink swaps and network file systems. */
const RESCAN_MS = 1000;
const DEFAULT_GRACE_SECONDS = 5;
const KEEPING = 'The last good values stay in place';
/** These come from the command's own words, so before the first import there is nothing to wait for. */
const USAGE_CODES: ErrorCode[] = ['INVALID_ARGUMENT', 'INVALID_PATTERN', 'INVALID_DOMAIN', 'DOMAIN_MISMATCH'];

class FilesChanged extends Error {}

export async function watchFiles(namespace: string, paths: string[], options: ImportOptions): Promise<void> {
  await listFiles(paths);
  const woken = new Signal();
  let isStopping = false;
  // A second signal has no listener, and so ends an import that is still under way.
  const stop = (): void => {
    isStopping = true;
    process.off('SIGINT', stop).off('SIGTERM', stop);
    woken.fire();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const timer = setInterval(() => woken.fire(), RESCAN_MS);
  const mirror = new Mirror(namespace, paths, options);
  const events = watch(paths, { ignoreInitial: true, ignored: /[\\/](\.git|node_modules)$/ })
    .on('all', () => woken.fire())
    .on('error', (error) =>
      mirror.warnOnce(`Changes may take a second to show. ${toKeyfallError(error).message}`),
    );
  note(`Watching ${paths.join(', ')}. Press Ctrl-C to stop.`);
  try {
    while (!isStopping) {
      const next = woken.next();
      await ((await mirror.step()) === 'changing' ? sleep(QUIET_MS) : next);
    }
  } finally {
    clearInterval(timer);
    await events.close();
  }
}

/** Keeps a namespace in step with files, one look at them at a time. */
class Mirror {
  private readonly namespace: string;
  private readonly paths: string[];
  private readonly options: ImportOptions;
  private readonly graceMs: number;
  private readonly warned = new Set<string>();
  /** The files as last imported. */
  private good: Scan | undefined;
  /** The files as last seen, and since when they have been so. */
  private seen: { scan: Scan; since: number; todo: 'import' | 'prune' | 'nothing' } | undefined;
  private problem: string | undefined;
  private retryAt = 0;

  constructor(namespace: string, paths: string[], options: ImportOptions) {
    this.namespace = namespace;
    this.paths = paths;
    this.options = options;
    this.graceMs = (options.grace ?? DEFAULT_GRACE_SECONDS) * 1000;
  }

  async step(): Promise<'changing' | 'steady'> {
    const scan = await scanFiles(this.paths);
    if (!this.seen || !sameScans(scan, this.seen.scan)) {
      this.seen = { scan, since: performance.now(), todo: 'import' };
      this.retryAt = 0;
      return 'changing';
    }
    const { seen } = this;
    const started = performance.now();
    const hasLasted = started - seen.since >= this.graceMs;
    if (seen.todo === 'nothing' || (seen.todo === 'prune' && !hasLasted) || started < this.retryAt)
      return 'steady';
    const doubt = this.good && findDoubt(this.good, scan);
    if (doubt && !(doubt.isPlausible && hasLasted)) {
      const until = doubt.isPlausible
        ? `unless it stays so for ${this.graceMs / 1000} s`
        : 'until it is whole or removed';
      this.report(`${doubt.problem}. ${KEEPING} ${until}.`);
      return 'steady';
    }
    try {
      const summary = await this.import(seen.scan, hasLasted);
      await this.announce(summary);
      this.good = seen.scan;
      seen.todo = this.options.prune && summary.prunable > 0 ? 'prune' : 'nothing';
    } catch (error) {
      if (error instanceof FilesChanged) return 'changing';
      const { code, message } = error instanceof ImportConflict ? error.refusal : toKeyfallError(error);
      if (!this.good && USAGE_CODES.includes(code)) throw error;
      this.report(`${message} ${KEEPING}.`, error instanceof ImportConflict ? error.lines() : []);
      // Only another file can mend a bad one. Anything else may be mended in Keyfall, or by its return.
      if (EXIT_CODES[code] === EXIT.badInput && code !== 'UNKNOWN_NAMESPACE') seen.todo = 'nothing';
      this.retryAt = performance.now() + 4 * (performance.now() - started);
    }
    return 'steady';
  }

  warnOnce(line: string): void {
    if (!this.warned.has(line)) warn(line);
    this.warned.add(line);
  }

  private import(scan: Scan, mayPrune: boolean): Promise<ImportSummary> {
    const { namespace, paths, options } = this;
    return runImport({
      namespace,
      paths,
      options: { ...options, prune: Boolean(options.prune) && mayPrune, yes: true },
      onSkip: (skipped) => this.warnOnce(describeSkip(skipped)),
      // The parsers read the files again, and must have seen the bytes that were judged whole.
      async afterReading() {
        if (!sameScans(scan, await scanFiles(paths))) throw new FilesChanged();
      },
    });
  }

  private async announce(summary: ImportSummary): Promise<void> {
    for (const warning of summary.warnings) this.warnOnce(warning);
    this.problem = undefined;
    await printData(this.options, summary, () =>
      this.good ? [outcomeLine(summary)] : summaryLines(summary),
    );
  }

  private report(problem: string, details: readonly string[] = []): void {
    const whole = [problem, ...details].join('\n');
    if (whole === this.problem) return;
    this.problem = whole;
    warn(problem);
    for (const line of details) note(`  ${line}`);
  }
}
