import * as z from 'zod/mini';
import { CwuError } from '../errors.js';
import { MOST_STEPS } from '../files.js';
import { asRecord } from '../json.js';
import { takeLock } from '../runtime/lock.js';
import { plural, quoteStart } from '../tree/text.js';
import { defineStream, type Query, type Stream, secondsOf } from './define.js';
import { admit, runQuery } from './execute.js';
import { steps } from './fields.js';
import { coerce } from './input.js';

export interface StepResult {
  /** From 1. */
  step: number;
  op: string;
  result: unknown;
}

/** `done` is the number of steps that were carried out. The error's delivery is that of its own step alone. */
function about(place: string, thrown: unknown, done = 0): CwuError {
  const { code, message, hint, delivery, candidates } = CwuError.from(thrown);
  return new CwuError(
    code,
    `${place}: ${message}${done > 0 ? ` Do not repeat the ${plural(done, 'step')} before it.` : ''}`,
    { hint: hint ?? undefined, delivery, candidates, cause: thrown },
  );
}

/** `operations` is a function because the registry holds the batch too. */
export function defineBatch(
  operations: () => readonly (Query | Stream)[],
): Stream<{ steps: Record<string, unknown>[] }, { steps: Record<string, unknown>[] }, StepResult> {
  function queryNamed(name: unknown): Query {
    const queries = operations().filter((operation) => 'run' in operation);
    const found = queries.find((operation) => operation.name === name);
    if (found) return found;
    const given = typeof name === 'object' && name !== null ? 'a list or an object' : quoteStart(String(name));
    throw new CwuError('bad_input', name === undefined ? 'op is required.' : `op cannot be ${given}.`, {
      hint: `Use one of ${queries.map((operation) => operation.name).join(', ')}.`,
    });
  }
  function split({ op, line: _, ...raw }: Record<string, unknown>): [Query, Record<string, unknown>] {
    const operation = queryNamed(op);
    return [operation, coerce(operation, raw)];
  }
  const placeOf = (step: Record<string, unknown>, at: number): string =>
    typeof step.line === 'number' ? `Line ${step.line}` : `Step ${at + 1}`;

  return defineStream({
    name: 'batch',
    summary:
      'Run steps in order, with no other action between them. All are checked first, and the first failure stops it.',
    effect: 'act',
    input: z.strictObject({
      steps: steps('Each has op, the name of an operation, and its inputs: {"op":"click","name":"OK"}.', MOST_STEPS),
    }),
    onlyReads: () => true,
    linesFrom: 'steps',
    examples: ['cwu batch steps.jsonl', `echo '{"op":"key","keys":["ctrl+s"]}' | cwu batch`],
    seconds: ({ steps }) =>
      steps.reduce((most, step) => {
        const operation = operations().find(({ name }) => name === step.op);
        const { data } = (operation && 'run' in operation && operation.input.safeParse(split(step)[1])) || {};
        return operation && data ? Math.max(most, secondsOf(operation, data)) : most;
      }, 0),
    async *stream({ steps }, context): AsyncGenerator<StepResult> {
      const plan = steps.map((step, at) => {
        try {
          const [operation, raw] = split(step);
          return { operation, input: admit(operation, raw, context), place: placeOf(step, at) };
        } catch (error) {
          throw about(placeOf(step, at), error);
        }
      });
      const unlock = await takeLock(context);
      const { agent, limits } = context;
      // The caller chose every point before it could see a screenshot from inside the batch.
      const seen = { display: agent?.display, shot: agent?.shot };
      const ends = performance.now() + (limits?.seconds ?? Infinity) * 1000;
      try {
        for (const [at, { operation, input, place }] of plan.entries()) {
          const left = Math.round(ends - performance.now()) / 1000;
          if (left <= 0)
            throw new CwuError(
              'timeout',
              `${place} and those after it were not run, since one call lasts at most ${limits?.seconds} s.`,
            );
          // A step gets a copy, so that its screenshot does not move the later steps' points.
          const view = agent && (operation.image && !('region' in asRecord(input)) ? agent : { ...agent, ...seen });
          const stepContext = { ...context, agent: view, locked: true, limits: limits && { ...limits, seconds: left } };
          const result = await runQuery(operation, input, stepContext)
            .catch((error: unknown) => Promise.reject(about(place, error, at)))
            .finally(() => agent && Object.assign(agent, view, { display: agent.display, shot: agent.shot }));

          yield { step: at + 1, op: operation.name, result };
        }
      } finally {
        unlock();
      }
    },
    inner: ({ step, op, result }, { steps }) => ({
      operation: queryNamed(op),
      input: split(steps[step - 1] ?? {})[1],
      result,
    }),
  });
}
