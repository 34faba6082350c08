const STEP_MS = 0.5;

/** Tells a loop when to yield, where one round may take anything from a microsecond to milliseconds. */
export class Pace {
  private stepEnd = performance.now() + STEP_MS;

  isDue(): boolean {
    const now = performance.now();
    if (now < this.stepEnd) return false;
    this.stepEnd = now + STEP_MS;
    return true;
  }
}
