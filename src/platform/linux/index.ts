import type { Environment } from '../../settings.js';
import type { Platform } from '../ports.js';
import { LinuxAccessibility } from './accessibility.js';
import { ancestors, names } from './processes.js';
import { findSession, stateDirOf } from './session.js';
import { X11Windows } from './windows.js';

export function openLinux(env: Environment): Platform {
  const session = findSession(env);
  const windows = new X11Windows(session);
  const accessibility = new LinuxAccessibility(session, windows);
  return {
    stateDir: (base) => stateDirOf(session, base),
    terminalWindowId: env.WINDOWID,
    description: `X11 display ${session.display}, from ${session.origin}`,
    limits: session.wayland
      ? ['This is a Wayland session: only apps under XWayland have a stacking order and screen coordinates.']
      : [],
    windows,
    accessibility,
    processes: { ancestors, names },
    close(): void {
      accessibility.close();
      windows.close();
    },
  };
}
