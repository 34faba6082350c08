/**
 * Keeps writes in the order of their calls. Plain writes go out at once, one behind the other. An
 * `update` may need several tries, so it waits for those before it and holds back those after it.
 */
export class WriteOrder {
  private readonly unsettled = new Set<Promise<void>>();
  /** Resolves when the next plain write may go out. Absent when it may go now. */
  private gate: Promise<void> | undefined;

  inTurn<Result>(send: () => Promise<Result>): Promise<Result> {
    if (!this.gate) return this.track(send());
    // Wrapped, so that the gate opens when the write is sent and not when it is answered.
    const sent = this.gate.then(() => ({ answer: this.track(send()) }));
    this.holdUntil(sent);
    return sent.then(({ answer }) => answer);
  }

  alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.settled().then(work);
    this.holdUntil(done);
    return done;
  }

  /** Resolves when every write made so far has an outcome. */
  async settled(): Promise<void> {
    await this.gate;
    await Promise.all(this.unsettled);
  }

  private holdUntil(done: Promise<unknown>): void {
    const open = (): void => {
      if (this.gate === gate) this.gate = undefined;
    };
    const gate = done.then(open, open);
    this.gate = gate;
  }

  private track<Result>(answer: Promise<Result>): Promise<Result> {
    const forget = (): void => void this.unsettled.delete(settled);
    const settled = answer.then(forget, forget);
    this.unsettled.add(settled);
    return answer;
  }
}
