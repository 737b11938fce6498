import { CwuError } from './errors.js';
import { quote } from './tree/text.js';

export type Environment = Readonly<Record<string, string | undefined>>;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
const ON = ['1', 'true', 'yes', 'on'];
const OFF = ['0', 'false', 'no', 'off'];

export interface Settings {
  readonly disabled: boolean;
  readonly stateDir: string | undefined;
  readonly serverName: string;
  readonly logLevel: (typeof LOG_LEVELS)[number];
}

/** Reads the `CWU_` variables. An empty variable counts as unset, and a wrong one is an error. */
export function readSettings(env: Environment): Settings {
  function oneOf<T extends string>(name: string, choices: readonly T[], fallback: T): T {
    const given = env[name]?.trim().toLowerCase();
    if (!given) return fallback;
    const choice = choices.find((candidate) => candidate === given);
    if (choice) return choice;
    throw new CwuError('bad_input', `${name} cannot be ${quote(given)}.`, {
      hint: `Use one of ${choices.join(', ')}.`,
    });
  }
  return Object.freeze({
    disabled: ON.includes(oneOf('CWU_DISABLED', [...ON, ...OFF], 'off')),
    stateDir: env.CWU_STATE_DIR || undefined,
    serverName: env.CWU_SERVER_NAME || 'cwu',
    logLevel: oneOf('CWU_LOG_LEVEL', LOG_LEVELS, 'warn'),
  });
}
