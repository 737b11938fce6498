import { join } from 'node:path';
import { CwuError } from '../errors.js';
import type { Context } from './context.js';

const PATIENCE_MS = 10_000;
const RETRY_MS = 5;

/** Waits for this desktop's turn to act, and gives the way to end it. */
export async function takeLock({ desktop, deadline, locked }: Context): Promise<() => void> {
  if (locked) return () => {};
  const path = join(desktop.stateDir, 'lock');
  for (const patience = deadline.within(PATIENCE_MS); ; await patience.sleep(RETRY_MS)) {
    const release = await desktop.platform.tryLock(path);
    if (release) return release;
    if (patience.expired)
      throw new CwuError('locked', 'Another cwu action is still running on this desktop.', {
        hint: 'Try again when it has ended.',
      });
  }
}
