import { createProgram, reportFailure } from './interfaces/cli/program.ts';

// A reader such as `head` has all it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? undefined : reportFailure(error));
});
process.stderr.on('error', () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  // Calling `exit` would cut off output that a pipe has not taken yet.
  process.exitCode = reportFailure(error);
}
