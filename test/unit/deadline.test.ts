import { expect, onTestFinished, test, vi } from 'vitest';
import { Deadline } from '../../src/deadline.js';

test.each([-3_600_000, 3_600_000])('a deadline keeps its time when the clock is set by %i ms', async (shift) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const deadline = Deadline.none().within(5000);
  vi.setSystemTime(Date.now() + shift);
  await vi.advanceTimersByTimeAsync(4000);
  expect([deadline.expired, deadline.remainingMs]).toEqual([false, 1000]);
  await vi.advanceTimersByTimeAsync(1000);
  expect(deadline.expired).toBe(true);
});
