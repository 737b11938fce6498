import { Deadline } from '../deadline.js';
import { CwuError, hasCode } from '../errors.js';
import type { Desktop } from '../runtime/desktop.js';
import type { Context, Operation } from './define.js';
import { validate } from './input.js';

export interface CallOptions {
  signal?: AbortSignal;
  /** Gets what a streaming operation has to say beside its items, such as the windows that it could not read. */
  onNote?: (note: string) => void;
  /** What the caller can bear. An operation that would go further stops there, and says so. */
  limits?: Context['limits'];
}

/** The gates that every call passes, from every interface. */
function admit<Input>(
  desktop: Desktop,
  operation: Operation<Input>,
  raw: unknown,
  options: CallOptions,
): [Input, Context] {
  if (desktop.settings.disabled) throw new CwuError('disabled', 'cwu is switched off by CWU_DISABLED.');
  const input = validate(operation.input, raw);
  const deadline = Deadline.none(options.signal);
  deadline.throwIfCancelled();
  return [input, { desktop, deadline, note: options.onNote ?? (() => {}), limits: options.limits }];
}

function failure(desktop: Desktop, error: unknown): CwuError {
  // A long-lived client can outlast a login session.
  if (hasCode(error, 'no_desktop')) desktop.close();
  return CwuError.from(error);
}

export async function execute<Input, Result>(
  desktop: Desktop,
  operation: Operation<Input> & { run(input: Input, context: Context): Promise<Result> },
  raw: unknown,
  options: CallOptions = {},
): Promise<Result> {
  try {
    return await operation.run(...admit(desktop, operation, raw, options));
  } catch (error) {
    throw failure(desktop, error);
  }
}

export async function* executeStream<Input, Item>(
  desktop: Desktop,
  operation: Operation<Input> & { stream(input: Input, context: Context): AsyncIterable<Item> },
  raw: unknown,
  options: CallOptions = {},
): AsyncGenerator<Item> {
  try {
    yield* operation.stream(...admit(desktop, operation, raw, options));
  } catch (error) {
    throw failure(desktop, error);
  }
}
