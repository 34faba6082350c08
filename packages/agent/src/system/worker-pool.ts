import { Piscina } from 'piscina';

type PoolOptions = Pick<Piscina['options'], 'maxThreads' | 'idleTimeout'>;

/** Threads that start with the first task, and end when they have been idle. */
export function workerPool<Task, Result>(script: URL, options: PoolOptions): Piscina<Task, Result> {
  const pool = new Piscina<Task, Result>({
    ...options,
    filename: script.href,
    minThreads: 0,
    atomics: 'disabled',
  });
  // A thread that fails rejects its own task. One that fails without a task must not end the agent.
  return pool.on('error', () => {});
}
