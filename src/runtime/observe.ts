import type { Deadline } from '../deadline.js';
import { CwuError, hasCode } from '../errors.js';
import type { ReadRequest } from '../platform/ports.js';
import type { Desktop } from './desktop.js';
import { findWindows, type Reading, readWindows } from './reader.js';
import { isScoped, type Scope } from './scope.js';

/** With no events, the pause between reads is this many times as long as a read, which keeps polling near 1% of a core. */
const POLL_FACTOR = 80;
const SHORTEST_POLL_MS = 500;
const LONGEST_POLL_MS = 10_000;
/** Events come in bursts, and one read serves a burst. */
const BURST_MS = 5;

export interface Observation extends Reading {
  /** Why there is no window to read, if there is none. */
  absent?: CwuError;
}

export interface ObserveOptions extends ReadRequest {
  /** The time between reads when no event comes. */
  intervalMs?: number;
  /** Keep to the app that is frontmost at the start, if the scope is empty. */
  pin: boolean;
}

/**
 * Reads a scope at once, again whenever it may have changed, and a last time when `until` expires. Toolkits miss
 * events, so an event only triggers a read, and a poll backs it up.
 */
export async function* observe(
  desktop: Desktop,
  start: Scope,
  options: ObserveOptions,
  until: Deadline,
): AsyncGenerator<Observation> {
  let scope = start;
  let stirred = false;
  let stirredAt = performance.now();
  let wake = (): void => {};
  const subscription = await until.cancellable(
    desktop.platform.accessibility.subscribe(() => {
      stirred = true;
      stirredAt = performance.now();
      wake();
    }),
  );

  async function look(): Promise<Observation> {
    try {
      const windows = await findWindows(desktop, scope, 'frontmost', until);
      const pid = windows[0]?.pid;
      if (options.pin && !isScoped(scope) && pid) scope = { pid };
      await Promise.all(windows.map(({ address }) => address && subscription.follow(address.app)));
      return await readWindows(desktop, windows, scope, options, until);
    } catch (error) {
      if (!hasCode(error, 'not_found')) throw CwuError.from(error);
      return { views: [], unread: [], blocked: [], absent: error };
    }
  }

  try {
    for (let first = true; ; first = false) {
      const last = until.expired;
      const started = performance.now();
      stirred = false;
      const observation = await look();
      const tookMs = performance.now() - started;
      yield observation;
      if (last) return;
      // Soon after an event, more is likely to follow, and an app that is starting is slow to read.
      const fairMs = Math.min(tookMs * POLL_FACTOR, performance.now() - stirredAt);
      const pollMs = options.intervalMs ?? Math.min(LONGEST_POLL_MS, Math.max(SHORTEST_POLL_MS, fairMs));
      if (!stirred)
        await until.within(pollMs).race(
          new Promise<void>((resolve) => {
            wake = resolve;
          }),
          () => {},
        );
      // An app that never rests is read at most half of the time.
      if (stirred)
        await until.sleep(Math.max(BURST_MS, first ? 0 : started + 2 * Math.min(tookMs, 250) - performance.now()));
    }
  } finally {
    subscription.close();
  }
}
