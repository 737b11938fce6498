import type { Command } from 'commander';
import type { Query, Stream } from '../src/operations/define.js';
import { coerce, type Field, fieldsOf } from '../src/operations/input.js';
import { present } from '../src/operations/present.js';
import { Desktop } from '../src/runtime/desktop.js';
import { readSettings } from '../src/settings.js';
import { terminalOutput } from './terminal.js';

const PLACEHOLDERS: Readonly<Record<Field['type'], string>> = {
  string: ' <text>',
  integer: ' <n>',
  number: ' <seconds>',
  array: ' <list...>',
  boolean: '',
};

export function flagOf({ flags }: Query | Stream, { name, type }: Field): string {
  return `--${flags?.[name] ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}${PLACEHOLDERS[type]}`;
}

export function addExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
}

/** Runs `use` with the desktop that the environment names. */
export async function withDesktop<T>(use: (desktop: Desktop) => Promise<T>): Promise<T> {
  const desktop = new Desktop(process.env, readSettings(process.env));
  try {
    return await use(desktop);
  } finally {
    desktop.close();
  }
}

/** Gives a command the arguments, the flags and the action of an operation. */
export function declareOperation(command: Command, operation: Query | Stream): void {
  const readers: [name: string, read: () => unknown][] = [];
  for (const field of fieldsOf(operation)) {
    const { name, description, required } = field;
    if (operation.positionals?.includes(name)) {
      const at = command.registeredArguments.length;
      command.argument(required ? `<${name}>` : `[${name}]`, description);
      readers.push([name, () => command.processedArgs[at]]);
    } else {
      const option = command.createOption(flagOf(operation, field), description);
      command.addOption(option);
      readers.push([name, () => command.getOptionValue(option.attributeName())]);
    }
  }
  addExamples(
    command.option('--json', 'run' in operation ? 'Give JSON.' : 'Give JSON Lines.'),
    operation.examples,
  ).action(async () => {
    const input = coerce(operation, Object.fromEntries(readers.map(([name, read]) => [name, read()])));
    const output = await terminalOutput(command.getOptionValue('json') === true || !operation.render);
    const matched = await withDesktop((desktop) => present(desktop, operation, input, output, {}));
    process.exitCode = matched ? 0 : 1;
  });
}
