/** Doubles with each failure up to a cap. The jitter keeps a fleet from retrying in step. */
export function backoffMs(failures: number, firstMs: number, maxMs: number): number {
  return Math.min(maxMs, firstMs * 2 ** failures) * (0.5 + Math.random() / 2);
}
