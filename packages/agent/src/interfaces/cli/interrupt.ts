import { note } from './output.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Under `npx` or `npm run`, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MS = 200;

interface Ways {
  /** Asks for the work to stop. Its outcome then says whether it did. */
  cancel(): void;
  /** Makes the outcome reject at once. */
  abandon(): void;
}

/** A command that simply died at Ctrl-C would leave its write running, and its user guessing. */
export async function whileInterruptible<Result>(
  outcome: Promise<Result>,
  { cancel, abandon }: Ways,
): Promise<Result> {
  let cancelledAt: number | undefined;
  const onSignal = (): void => {
    if (cancelledAt === undefined) {
      cancelledAt = performance.now();
      note('Cancelling. Press Ctrl-C again to leave without learning the outcome.');
      cancel();
    } else if (performance.now() - cancelledAt > ECHO_MS) {
      abandon();
    }
  };
  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  try {
    const result = await outcome;
    if (cancelledAt !== undefined) note('It was too late to cancel, and the write went through.');
    return result;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
  }
}
