const BAR_CELLS = 24;
const CLEAR_LINE = '\r\x1b[K';

/** Draws one line on a terminal's stderr, and nothing anywhere else. `fraction` runs from 0 to 1. */
export function showProgress(step: string, fraction: number): void {
  if (!canDraw()) return;
  const bar = '#'.repeat(Math.round(fraction * BAR_CELLS)).padEnd(BAR_CELLS, '-');
  const line = `[${bar}] ${step}`;
  // A line that wraps could not be drawn over.
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
}

export function hideProgress(): void {
  if (canDraw()) process.stderr.write(CLEAR_LINE);
}

function canDraw(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}
