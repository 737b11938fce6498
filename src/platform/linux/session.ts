import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CwuError } from '../../errors.js';
import type { Environment } from '../../settings.js';
import { printable } from '../../tree/text.js';
import { ancestors, environmentOf, ownProcesses } from './processes.js';

/** Every process on a private desktop carries this variable, set to the desktop's folder. */
export const PRIVATE_DESKTOP = 'CWU_DESKTOP';

/** How to reach one desktop. */
export interface Session {
  display: string;
  xauthority?: string;
  sessionBus?: string;
  accessibilityBus?: string;
  runtimeDir?: string;
  wayland: boolean;
  /** The environment for a program that is to run on this desktop. */
  env: Environment;
  /** Where these came from, for diagnostics. */
  origin: string;
}

/** Where to look beyond cwu's own environment. */
export interface Surroundings {
  /** Nearest first. */
  ancestors(): Environment[];
  /** All the user's processes whose display is still there. */
  others(): Environment[];
}

/** `:0.0` and `:0` are one desktop. */
function displayOf(env: Environment): string | undefined {
  return env.DISPLAY?.replace(/(:\d+)\.\d+$/, '$1') || undefined;
}

const SYSTEM: Surroundings = {
  ancestors: () => ancestors().map(environmentOf),
  others: () =>
    ownProcesses()
      .map(environmentOf)
      .filter((env) => existsSync(`/tmp/.X11-unix/X${displayOf(env)?.slice(1)}`)),
};

function theOneDesktop(environments: Environment[]): Environment[] {
  const displaysOf = (list: Environment[]): string[] => [...new Set(list.flatMap((env) => displayOf(env) ?? []))];
  // A private desktop belongs to the command that it was made for.
  const taken = displaysOf(environments.filter((env) => env[PRIVATE_DESKTOP]));
  const displays = displaysOf(environments).filter((display) => !taken.includes(display));
  if (displays.length === 1) return environments.filter((env) => displayOf(env) === displays[0]);
  if (displays.length === 0) {
    throw new CwuError('no_desktop', 'DISPLAY is not set, and this user has no desktop running.', {
      hint: 'Set DISPLAY and DBUS_SESSION_BUS_ADDRESS, or make a desktop with `cwu desktop -- COMMAND`.',
    });
  }
  throw new CwuError('no_desktop', `DISPLAY is not set, and this user has ${displays.length} desktops.`, {
    hint: 'Set DISPLAY to the one that you mean.',
    candidates: displays.map((display) => `DISPLAY=${printable(display)}`),
  });
}

/**
 * MCP clients start servers without the desktop's variables. The nearest ancestor that has them decides, so that
 * nothing under `cwu desktop` reaches the person's screen; only without one does the user's one desktop serve.
 */
export function findSession(own: Environment, surroundings: Surroundings = SYSTEM): Session {
  let origin = 'the environment';
  let sources = [own];
  if (!own.DISPLAY || !own.DBUS_SESSION_BUS_ADDRESS || !own.XDG_RUNTIME_DIR) {
    const lineage = [own, ...surroundings.ancestors()];
    const display = lineage.map(displayOf).find(Boolean);
    if (!own.DISPLAY) origin = display ? 'a parent process' : "the user's running session";
    sources = display ? lineage.filter((env) => displayOf(env) === display) : theOneDesktop(surroundings.others());
    if (display && !sources.some((env) => env.DBUS_SESSION_BUS_ADDRESS)) {
      sources.push(...surroundings.others().filter((env) => displayOf(env) === display));
    }
  }
  const variable = (name: string): string | undefined => sources.find((env) => env[name])?.[name];
  return {
    display: variable('DISPLAY') ?? '',
    xauthority: variable('XAUTHORITY'),
    sessionBus: variable('DBUS_SESSION_BUS_ADDRESS'),
    accessibilityBus: variable('AT_SPI_BUS_ADDRESS'),
    runtimeDir: variable('XDG_RUNTIME_DIR'),
    wayland: variable('WAYLAND_DISPLAY') !== undefined,
    env: own.DISPLAY ? own : { ...own, ...sources[0] },
    origin,
  };
}

export function stateDirOf({ runtimeDir, display }: Session, base: string | undefined): string {
  const uid = process.getuid?.();
  const own = runtimeDir && lstatSync(runtimeDir, { throwIfNoEntry: false })?.uid === uid;
  const parent = base ?? (own ? join(runtimeDir, 'cwu') : `/tmp/cwu-${uid}`);
  const dir = join(parent, `x11-${displayOf({ DISPLAY: display })?.replace(/[^\w.]/g, '')}`);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  if (!base && lstatSync(parent).uid !== uid) throw new Error(`${parent} belongs to another user`);
  return dir;
}
