import { CwuError } from './errors.js';

/** The signals that cancel work. SIGBREAK is Ctrl+Break on Windows. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;

/** When a piece of work must end, and the caller's way to cancel it sooner. Setting the clock does not move it. */
export class Deadline {
  private constructor(
    private readonly at: number,
    readonly signal: AbortSignal | undefined,
  ) {}

  static none(signal?: AbortSignal): Deadline {
    return new Deadline(Infinity, signal);
  }

  /** This deadline, or `ms` from now if that is sooner. */
  within(ms: number): Deadline {
    return new Deadline(Math.min(this.at, performance.now() + ms), this.signal);
  }

  /** The same cancellation with no time limit. */
  untimed(): Deadline {
    return Deadline.none(this.signal);
  }

  get remainingMs(): number {
    return Math.max(0, Math.ceil(this.at - performance.now()));
  }

  get expired(): boolean {
    return performance.now() >= this.at;
  }

  throwIfCancelled(): void {
    if (this.signal?.aborted) throw cancelled();
  }

  /** Settles as `work` does, unless time runs out or the caller cancels first. The work itself goes on. */
  race<T>(work: Promise<T>, onExpiry: () => T): Promise<T> {
    const { signal } = this;
    if (!signal && this.at === Infinity) return work;
    let timer: NodeJS.Timeout | undefined;
    let cancel = (): void => {};
    return new Promise<T>((resolve, reject) => {
      cancel = () => reject(cancelled());
      work.then(resolve, reject);
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
      if (this.at === Infinity) return;
      timer = setTimeout(() => Promise.resolve().then(onExpiry).then(resolve, reject), this.remainingMs);
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    });
  }

  /** Settles as `work` does, however long that takes, unless the caller cancels first. */
  cancellable<T>(work: Promise<T>): Promise<T> {
    return this.untimed().race(work, () => {
      throw cancelled();
    });
  }

  /** Waits `ms`, or until the deadline if that is sooner. */
  sleep(ms: number): Promise<void> {
    return this.within(ms).race(new Promise<void>(() => {}), () => {});
  }
}

function cancelled(): CwuError {
  return new CwuError('cancelled', 'Cancelled.');
}
