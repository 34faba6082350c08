/** Wakes whoever waits for some state to change. Waiters check the state again themselves. */
export class Signal {
  private readonly listeners = new Set<() => void>();

  /** Returns a function that removes the listener. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  next(): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.listen(() => {
        stop();
        resolve();
      });
    });
  }

  fire(): void {
    for (const listener of [...this.listeners]) listener();
  }
}
