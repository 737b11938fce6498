import { CwuError } from '../errors.js';
import type { Environment } from '../settings.js';
import { openLinux } from './linux/index.js';
import type { Platform } from './ports.js';

/** Finds the desktop that this process belongs to. Nothing connects until a port is used. */
export function openPlatform(env: Environment): Platform {
  if (process.platform === 'linux') return openLinux(env);
  throw new CwuError('unavailable', `cwu has no backend for ${process.platform}.`, {
    hint: 'It runs on Linux with X11.',
  });
}
