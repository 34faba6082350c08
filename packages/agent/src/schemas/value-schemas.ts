import { setImmediate } from 'node:timers/promises';
import { covers, type ErrorData, errorFromData, type Glob, parseGlob } from '@keyfall/sdk/internal';
import type { Piscina } from 'piscina';
import type { Database } from '../database/database.ts';
import { forEachPageOfValues, type ValueScope } from '../store/values.ts';
import { workerPool } from '../system/worker-pool.ts';
import type { KeyedValue, SchemaTask } from './schema-worker.ts';

const MAX_TASK_CHARACTERS = 2 ** 20;
/** Comparing this many keys with a glob takes a few milliseconds. */
const COMPARISONS_PER_TURN = 200_000;
/** With several, a value that is slow to check keeps no other waiting. */
const MAX_THREADS = 4;
const IDLE_MS = 10 * 60_000;

/** Made at the first check, since most stores have no schema. */
let workers: Piscina<SchemaTask, ErrorData | undefined> | undefined;

/** A schema is its author's program and may take any time, so the agent's own thread never runs one. */
async function runTask(task: SchemaTask): Promise<void> {
  workers ??= workerPool(new URL('./schema-worker.js', import.meta.url), {
    maxThreads: MAX_THREADS,
    idleTimeout: IDLE_MS,
  });
  const fault = await workers.run(task);
  if (fault) throw errorFromData(fault);
}

/** A namespace's value schemas. A value must satisfy every schema whose glob covers its key. */
export class ValueSchemas {
  readonly globs: Glob[];
  private readonly rules: SchemaTask['rules'];

  /** Takes JSON text by glob. */
  constructor(schemas: Record<string, string>) {
    this.rules = Object.entries(schemas);
    this.globs = this.rules.map(([text]) => parseGlob(text));
  }

  /** Rejects if one of them is no usable schema. */
  compile(): Promise<void> {
    return runTask({ rules: this.rules, values: [] });
  }

  /** Rejects with `SCHEMA_VIOLATION` if a change sets a value that does not fit. */
  async check(changes: readonly { key: string; json?: string | undefined }[]): Promise<void> {
    for (let next = 0; next < changes.length && this.rules.length > 0; ) {
      const values: KeyedValue[] = [];
      const needed = new Set<number>();
      const end = Math.min(changes.length, next + Math.ceil(COMPARISONS_PER_TURN / this.globs.length));
      for (let room = MAX_TASK_CHARACTERS; room > 0 && next < end; ) {
        const { key, json } = changes[next++]!;
        const covering = this.globs.flatMap((glob, index) => (covers(glob, key) ? index : []));
        if (json === undefined || covering.length === 0) continue;
        for (const index of covering) needed.add(index);
        values.push([key, json]);
        room -= key.length + json.length + 100;
      }
      if (values.length > 0)
        await runTask({ rules: this.rules.filter((_, index) => needed.has(index)), values });
      else if (next < changes.length) await setImmediate();
    }
  }

  /** The same for values in the database. With `since`, it may leave out those that have not changed after that revision. */
  async checkStored(database: Database, namespace: string, scope: ValueScope, since?: number): Promise<void> {
    const { rules } = this;
    if (rules.length === 0) return;
    await forEachPageOfValues(database, namespace, scope, since, (values) => runTask({ rules, values }));
  }
}

const known = new WeakMap<Record<string, string>, ValueSchemas>();
const NONE = new ValueSchemas({});

/** The same object for as long as the catalog has the same row. */
export function schemasOf(entry: { schemas: Record<string, string> } | undefined): ValueSchemas {
  if (!entry) return NONE;
  if (!known.has(entry.schemas)) known.set(entry.schemas, new ValueSchemas(entry.schemas));
  return known.get(entry.schemas)!;
}
