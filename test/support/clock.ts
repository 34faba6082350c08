import { chmodSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './agent.ts';

const FAKETIME = ['', ...readdirSync('/usr/lib')]
  .map((folder) => join('/usr/lib', folder, 'faketime/libfaketime.so.1'))
  .find((path) => existsSync(path));

/** Whether a Postgres cluster can run on a `TestClock`. Node programs always can. */
export const hasFaketime: boolean = FAKETIME !== undefined;

let folder: string | undefined;
let clockCount = 0;

/** The user that Postgres runs as must be able to read it. */
function clockFolder(): string {
  if (folder) return folder;
  const created = mkdtempSync('/tmp/keyfall-clocks-');
  chmodSync(created, 0o755);
  process.once('exit', () => rmSync(created, { recursive: true, force: true }));
  folder = created;
  return created;
}

/** A wall clock for other processes, which is off by some amount and can jump. Their monotonic clocks run on. */
export class TestClock {
  readonly #file = join(clockFolder(), String(++clockCount));
  #offsetMs = 0;

  constructor(offsetMs = 0) {
    this.set(offsetMs);
  }

  get offsetMs(): number {
    return this.#offsetMs;
  }

  /** The `env` for an agent, a command or a script. */
  get nodeEnv(): Record<string, string> {
    const preload = JSON.stringify(join(ROOT, 'test/support/skewed-date.cjs'));
    return { NODE_OPTIONS: `--require ${preload}`, KEYFALL_TEST_CLOCK: this.#file };
  }

  /** The `env` for `startCluster`. Skip the test unless `hasFaketime` is true. */
  get postgresEnv(): Record<string, string> {
    return {
      LD_PRELOAD: FAKETIME!,
      FAKETIME_TIMESTAMP_FILE: this.#file,
      FAKETIME_NO_CACHE: '1',
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
      NO_FAKE_STAT: '1',
    };
  }

  /** What this clock shows. */
  now(): number {
    return Date.now() + this.#offsetMs;
  }

  /** Takes effect at once, in every process on this clock. */
  set(offsetMs: number): void {
    this.#offsetMs = offsetMs;
    const draft = `${this.#file}.new`;
    // libfaketime's form for an offset: signed seconds.
    writeFileSync(draft, `${offsetMs < 0 ? '' : '+'}${offsetMs / 1000}\n`);
    chmodSync(draft, 0o644);
    renameSync(draft, this.#file);
  }

  step(byMs: number): void {
    this.set(this.#offsetMs + byMs);
  }
}
