import { closeSync, openSync } from 'node:fs';
import { loadLibc } from './libc.js';

const LOCK_EX = 2;
const LOCK_NB = 4;

export async function tryLock(path: string): Promise<(() => void) | undefined> {
  const libc = await loadLibc();
  const file = openSync(path, 'a', 0o600);
  if (libc.flock(file, LOCK_EX | LOCK_NB) === 0) return () => closeSync(file);
  closeSync(file);
  return undefined;
}
