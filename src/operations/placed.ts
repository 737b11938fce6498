import { describeWindow } from '../runtime/scope.js';
import type { Window } from '../runtime/survey.js';

/** Which window a node is in, for results that mix windows. */
export interface Placed {
  app: string;
  pid: number | null;
  window: string;
}

export function placeOf({ app, pid, title }: Window): Placed {
  return { app, pid, window: title };
}

/** A line for each item, under a line for each window. */
export function underWindows<T extends Placed>(items: readonly T[], describe: (item: T) => string): string[] {
  const headings = items.map(({ app, pid, window }) => `window ${describeWindow({ app, pid, title: window })}`);
  return items.flatMap((item, at) => [
    ...(headings[at] === headings[at - 1] ? [] : headings.slice(at, at + 1)),
    `  ${describe(item)}`,
  ]);
}
