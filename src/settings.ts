import { CwuError } from './errors.js';
import { quote } from './tree/text.js';

export type Environment = Readonly<Record<string, string | undefined>>;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
const DAY_MS = 86_400_000;
const ON = ['1', 'true', 'yes', 'on'];
const OFF = ['0', 'false', 'no', 'off'];

export interface Settings {
  readonly disabled: boolean;
  /** Undefined leaves it to the caller: on for a person's script, off for an agent. */
  readonly allowSystemKeys: boolean | undefined;
  readonly allowClipboardRead: boolean;
  readonly allowClipboardWrite: boolean;
  readonly pixelValidation: boolean;
  readonly pixelValidationGrid: number;
  /** Undefined leaves it to the caller: on in the pixel tool set. */
  readonly mouseAnimation: boolean | undefined;
  readonly settleMs: number;
  readonly actionTimeoutMs: number;
  readonly appCacheTtlMs: number;
  readonly workerIdleMs: number;
  readonly shotDir: string | undefined;
  readonly stateDir: string | undefined;
  readonly serverName: string;
  readonly logLevel: (typeof LOG_LEVELS)[number];
}

/** Reads the `CWU_` variables. An empty variable counts as unset, and a wrong one is an error. */
export function readSettings(env: Environment): Settings {
  function read<T>(name: string, parse: (text: string) => T | undefined, hint: string): T | undefined {
    const given = env[`CWU_${name}`]?.trim().toLowerCase();
    const value = given ? parse(given) : undefined;
    if (given && value === undefined)
      throw new CwuError('bad_input', `CWU_${name} cannot be ${quote(given)}.`, { hint });
    return value;
  }
  const toggle = (name: string): boolean | undefined =>
    read(name, (text) => (ON.includes(text) ? true : OFF.includes(text) ? false : undefined), 'Use 1 or 0.');
  const whole = (name: string, least: number, most: number): number | undefined =>
    read(
      name,
      (text) => (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined),
      `Use a whole number from ${least} to ${most}.`,
    );
  return Object.freeze({
    disabled: toggle('DISABLED') ?? false,
    allowSystemKeys: toggle('ALLOW_SYSTEM_KEYS'),
    allowClipboardRead: toggle('ALLOW_CLIPBOARD_READ') ?? true,
    allowClipboardWrite: toggle('ALLOW_CLIPBOARD_WRITE') ?? true,
    pixelValidation: toggle('PIXEL_VALIDATION') ?? false,
    pixelValidationGrid: whole('PIXEL_VALIDATION_GRID', 1, 255) ?? 9,
    mouseAnimation: toggle('MOUSE_ANIMATION'),
    settleMs: whole('SETTLE_MS', 0, 10_000) ?? 0,
    actionTimeoutMs: whole('ACTION_TIMEOUT_MS', 100, DAY_MS) ?? 30_000,
    appCacheTtlMs: whole('APP_CACHE_TTL_MS', 0, DAY_MS) ?? 60_000,
    workerIdleMs: whole('WORKER_IDLE_MS', 100, DAY_MS) ?? 300_000,
    shotDir: env.CWU_SHOT_DIR || undefined,
    stateDir: env.CWU_STATE_DIR || undefined,
    serverName: env.CWU_SERVER_NAME || 'cwu',
    logLevel:
      read('LOG_LEVEL', (text) => LOG_LEVELS.find((level) => level === text), `Use one of ${LOG_LEVELS.join(', ')}.`) ??
      'warn',
  });
}
