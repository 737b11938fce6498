import * as z from 'zod/mini';
import { CwuError } from '../errors.js';
import { type Observation, observe } from '../runtime/observe.js';
import { describeWindow, isScoped } from '../runtime/scope.js';
import { describeUnread, ocrMode, requireViews, type View } from '../runtime/view.js';
import { diffTrees, renderChange } from '../tree/diff.js';
import { isDisabled } from '../tree/element.js';
import { PLAIN } from '../tree/render.js';
import { isInteractive } from '../tree/roles.js';
import { compileSearch } from '../tree/search.js';
import { foldName, quote } from '../tree/text.js';
import { type Context, defineOperation } from './define.js';
import { all, flag, matching, ocr, scope, seconds, text } from './fields.js';
import { describeMatch, type Match, toMatch } from './find.js';
import { atMostOne } from './input.js';
import { placeOf } from './placed.js';

const TIMEOUT_SECONDS = 30;
const IDLE_MS = 500;
const MOST_CANDIDATES = 5;

export interface WaitResult {
  /** What came about. `elapsed` is for a plain wait of some seconds. */
  outcome: 'appeared' | 'gone' | 'enabled' | 'idle' | 'elapsed';
  seconds: number;
  /** The node that ended the wait, if one did. */
  match: Match | null;
  notes: string[];
}

const input = z.strictObject({
  query: text('The text to wait for. Without it, the wait is for a window in the scope.'),
  ...scope,
  gone: flag('Until the text, or the window, has gone.'),
  enabled: flag('Until the control with this name is enabled.'),
  idle: flag(`Until nothing has changed for ${IDLE_MS} ms.`),
  timeout: seconds(`Seconds until the wait fails, ${TIMEOUT_SECONDS} by default.`),
  seconds: seconds('Only wait this many seconds.'),
  ...matching,
  all,
  ocr,
});

type Input = z.output<typeof input>;
/** A test of each observation: the match or null once the wait is over, and until then what stands in the way. */
type Condition = (observation: Observation) => { match: Match | null } | { obstacles: string[] };

function textCondition({ query = '', caseSensitive, regex, gone, enabled }: Input): Condition {
  const search = compileSearch({ text: query, caseSensitive, regex });
  const named = ({ role, name }: Match): boolean =>
    isInteractive(role) && (regex || foldName(name) === foldName(query));
  return ({ views, unread, blocked }) => {
    const matches = views.flatMap(({ root, window }) => search(root).map((hit) => toMatch(hit, placeOf(window))));
    const match = enabled ? matches.find((it) => named(it) && !isDisabled(it)) : matches[0];
    // Text has not gone just because its window cannot be read.
    const unseen = [
      ...unread.map(describeUnread),
      ...views.flatMap(({ pending }) => pending ?? []),
      ...blocked.map((window) => `${describeWindow(window)} is behind a dialog`),
    ];
    if (gone ? !match && unseen.length === 0 : match) return { match: match ?? null };
    return { obstacles: [...matches.map((it) => describeMatch(it, PLAIN)), ...unseen] };
  };
}

function windowCondition({ gone }: Input): Condition {
  return ({ views, unread }) => {
    const open = [...views.map(({ window }) => describeWindow(window)), ...unread.map(describeUnread)];
    // A window that will never have a tree has appeared all the same.
    return (gone ? open.length === 0 : open.length > 0) ? { match: null } : { obstacles: open };
  };
}

function idleCondition(): Condition {
  let last: View[] = [];
  let since = 0;
  return ({ views, unread }) => {
    const stirs = ({ root, pending }: View, at: number): string[] => [
      ...(pending ? [pending] : []),
      ...diffTrees(last[at]?.root ?? root, root, false).map((change) => renderChange(change, false, PLAIN)),
    ];
    const obstacles = [...unread.filter(({ code }) => code !== 'no_tree').map(describeUnread), ...views.flatMap(stirs)];
    const still = views.length > 0 && views.length === last.length && obstacles.length === 0;
    last = views;
    if (!still) since = performance.now();
    return still && performance.now() - since >= IDLE_MS ? { match: null } : { obstacles };
  };
}

async function pause(wanted: number, { deadline, limits }: Context): Promise<WaitResult> {
  const granted = Math.min(wanted, limits?.seconds ?? Infinity);
  await deadline.sleep(granted * 1000);
  const notes = granted < wanted ? [`${wanted - granted} of the ${wanted} seconds remain; call again for them`] : [];
  return { outcome: 'elapsed', seconds: granted, match: null, notes };
}

function check(given: Input): void {
  atMostOne(given, 'gone', 'enabled', 'idle', 'seconds');
  atMostOne(given, 'query', 'idle', 'seconds');
  atMostOne(given, 'timeout', 'seconds');
  if (given.query !== undefined || given.idle || given.seconds !== undefined) return;
  if (given.enabled) throw new CwuError('bad_input', 'enabled needs the name of a control.');
  if (!isScoped(given))
    throw new CwuError('bad_input', 'There is nothing to wait for.', {
      hint: 'Give a text, a scope, --idle or --seconds.',
    });
}

export const wait = defineOperation({
  name: 'wait',
  summary: 'Wait until a text or a window appears or goes, a control is enabled, or the app is idle.',
  effect: 'read',
  input,
  positionals: ['query'],
  examples: [
    'cwu wait "Download complete" --timeout 120',
    'cwu wait OK --enabled --app zenity',
    'cwu wait --window "Save As" --gone',
  ],
  check,
  seconds: ({ seconds, timeout }) => seconds ?? (timeout === undefined ? TIMEOUT_SECONDS : 0),
  async run(given, context): Promise<WaitResult> {
    if (given.seconds !== undefined) return pause(given.seconds, context);
    const { query, gone = false, enabled, idle = false, timeout = TIMEOUT_SECONDS } = given;
    const outcome = gone ? 'gone' : enabled ? 'enabled' : idle ? 'idle' : 'appeared';
    const condition = idle ? idleCondition() : query === undefined ? windowCondition(given) : textCondition(given);
    const granted = Math.min(timeout, context.limits?.seconds ?? Infinity);
    const options = {
      all: given.all ?? false,
      full: true,
      ocr: query === undefined && !idle ? undefined : ocrMode(given.ocr),
      pin: gone || idle,
      intervalMs: idle ? IDLE_MS / 2 : undefined,
    };
    const started = performance.now();
    let last: Observation | undefined;
    let obstacles: string[] = [];
    for await (last of observe(context.desktop, given, options, context.deadline.within(granted * 1000))) {
      const verdict = condition(last);
      const notes = last.absent ? [last.absent.message] : [];
      if ('match' in verdict)
        return { outcome, seconds: Math.round(performance.now() - started) / 1000, match: verdict.match, notes };
      obstacles = verdict.obstacles;
    }
    if (last && (query !== undefined || idle)) requireViews(last);
    const subject = query === undefined ? 'The window' : quote(query);
    const failure = {
      appeared: 'did not appear',
      gone: 'did not go',
      enabled: 'was not enabled',
      idle: 'did not come to rest',
    }[outcome];
    throw new CwuError('timeout', `${subject} ${failure} within ${granted} s.`, {
      hint: granted < timeout ? `One call waits at most ${granted} s; call again for the rest.` : last?.absent?.message,
      candidates: obstacles.slice(0, MOST_CANDIDATES),
    });
  },
  render: ({ outcome, seconds, match }, _, paint) => [
    outcome === 'elapsed'
      ? `waited ${seconds} s`
      : `${outcome} after ${seconds.toFixed(1)} s${match ? `: ${describeMatch(match, paint)}` : ''}`,
  ],
  notes: ({ notes }) => notes,
});
