import type { CwuError } from '../errors.js';
import { toJsonLine } from '../json.js';
import type { Desktop } from '../runtime/desktop.js';
import type { Paint } from '../tree/render.js';
import type { Query, Stream } from './define.js';
import { type CallOptions, execute, executeStream } from './execute.js';

/** Where an interface wants an operation's output. */
export interface Output {
  paint: Paint;
  /** Set to get the JSON form in place of the text form. */
  json?: (value: unknown) => string;
  /** If this returns a promise, a stream waits for it. */
  write(lines: readonly string[]): unknown;
  /** `apart` is set when the lines are data for a program, which a note must not mix with. */
  note(text: string, apart: boolean): void;
}

/** Runs an operation and writes its text or JSON form. False if nothing matched. */
export async function present(
  desktop: Desktop,
  operation: Query | Stream,
  input: unknown,
  output: Output,
  options: CallOptions,
): Promise<boolean> {
  const { paint, json } = output;
  if ('run' in operation) {
    const result = await execute(desktop, operation, input, options);
    await output.write(json ? [json(result)] : operation.render(result, input, paint));
    if (!json)
      for (const note of operation.notes?.(result) ?? []) output.note(note, operation.isData?.(input) ?? false);
    return !operation.isEmpty?.(result, input);
  }
  let count = 0;
  for await (const item of executeStream(desktop, operation, input, {
    ...options,
    onNote: (note) => output.note(note, true),
  })) {
    await output.write([json?.(item) ?? operation.render?.(item, input, paint) ?? toJsonLine(item)]);
    count++;
  }
  if (count === 0 && operation.whenEmpty && !json) output.note(operation.whenEmpty, true);
  return true;
}

/** The lines that follow an error's message. */
export function errorDetails({ candidates = [], hint }: CwuError): string[] {
  return [...candidates.map((candidate) => `  ${candidate}`), ...(hint ? [hint] : [])];
}
