/** A value that tells its watchers when it is replaced. */
export class Signal<T> {
  readonly watchers: (() => void)[] = [];

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set value(next: T) {
    if (next === this.current) return;
    this.current = next;
    for (const watcher of this.watchers) watcher();
  }
}

/** Runs `react` now, and after each change to one of the signals. */
export function watch(signals: Pick<Signal<unknown>, "watchers">[], react: () => void): void {
  for (const signal of signals) signal.watchers.push(react);
  react();
}

/** Wraps a job so that one runs at a time. Calls made meanwhile cause a single further run. */
export function oneAtATime(job: () => Promise<void>, failed: (error: Error) => void): () => Promise<void> {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      await job().catch(failed);
    }
    running = false;
  };
}
