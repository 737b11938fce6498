import { CwuError } from '../../errors.js';
import { type CalendarDate, formatDate, numberIn, parseDate, partsOfDate, showsNumber } from '../../input/values.js';
import { contrast } from '../../tree/diff.js';
import { flatten, PASSWORD_MASK } from '../../tree/element.js';
import { parseCell } from '../../tree/range.js';
import { quote } from '../../tree/text.js';
import { KeyJudge } from '../permissions/keys.js';
import type { Steps } from '../steps.js';
import type { Target } from '../target.js';
import { clearField, enter, focusedField, lacksKeys, sendText, withPlainSpaces } from '../typing.js';
import type { View } from '../view.js';
import { type Check, checking } from './check.js';
import type { Entry } from './plan.js';
import { show } from './show.js';

// Fields that are set by keys: texts, numbers, dates, cells and paths.

const MOST_TRIES = 3;
/** GTK closes a list that no longer fits 100 ms after the last key. An Escape that just misses it cancels the dialog. */
const SUGGESTIONS_MS = 300;
const CELL_MS = 1500;
const LOOK_MS = 20;
/** What a formula shows that has failed. A column that is too narrow shows only hash signs, which is no failure. */
const NO_RESULT = /^(?:#[A-Z]\S+|Err:\d+|)$/;

/** Replaces a field's text. It is left with the focus. */
async function write(steps: Steps, field: Target, text: string, kind: 'text' | 'date' = 'text'): Promise<void> {
  const { context, means } = steps;
  const { view, element } = await show(steps, field);
  const aim = { window: view.window, element, before: steps.views };
  await lacksKeys(context, aim, text);
  const keyed = await steps.focus(view.window);
  const judge = new KeyJudge(context, means, view.window, steps.views, element);
  if (text.includes('\n')) await judge.foresee(['enter']);
  await enter(context, aim, { ...element, value: '' }, means, keyed);
  // A date cannot be emptied. Typed over its first part, it moves on to the next by itself.
  const first = [...(partsOfDate(element.value)?.[0] ?? '')];
  if (kind === 'date') await steps.press(view.window, ['home'], ...first.map(() => ['shift', 'right']));
  else if (element.value !== '') await clearField(context, means, keyed);
  await sendText(context, aim, means, keyed, kind === 'date' ? text.replace(/\D/g, '') : text, true, judge);
}

/** Closes the suggestions that typing has opened, which would take the next click, and drops a completion. */
async function dismissSuggestions(steps: Steps, field: Target, text: string, popups: number): Promise<void> {
  const { window } = field.view;
  const shown = (): string => steps.current(field)?.element.value ?? '';
  await steps.look();
  const isOpen = async (): Promise<boolean> => (await steps.popups(window)).length > popups;
  let opened = await isOpen();
  for (const patience = steps.context.deadline.untimed().within(SUGGESTIONS_MS); opened && !patience.expired;) {
    await patience.sleep(LOOK_MS);
    await steps.look();
    opened = await isOpen();
  }
  const completed = shown() !== text && shown().toLowerCase().startsWith(text.toLowerCase());
  if (opened) await steps.press(window, ['escape']);
  if (completed) await steps.press(window, ['delete']);
  if (opened || completed) await steps.look();
}

/** It ends with a read. */
export async function setText(steps: Steps, entry: Entry): Promise<Check> {
  const { element, value, view } = entry;
  const plain = (text: string): string => withPlainSpaces(element, text);
  const hidden = element.states.includes('password');
  const check = checking(entry, (now) => {
    const held = now.value ?? '';
    if (hidden) return now.value === '' && value !== '' ? 'is empty' : undefined;
    // A rich editor on Windows keeps the mark of its last paragraph.
    const same = [plain(value), `${plain(value)}\n`, PASSWORD_MASK].includes(plain(held));
    return same || now.value === undefined ? undefined : `holds ${quote(contrast(value, held)[1])}`;
  });
  if (!hidden && steps.current(entry)?.element.value === value) return check;
  const popups = (await steps.popups(view.window)).length;
  await write(steps, entry, value);
  await dismissSuggestions(steps, entry, value, popups);
  return check;
}

export async function setPath(steps: Steps, entry: Entry): Promise<Check> {
  const { window } = entry.view;
  await steps.press(window, ['ctrl', 'l']);
  const element = await steps.until((views) => focusedField({ views }, { window, before: [] }));
  if (!element) throw new CwuError('not_found', 'The file dialog shows no field for a path.');
  return setText(steps, { ...entry, element });
}

/** Where neither is over 12, only trying tells whether a field has the day or the month first. */
async function orderOf(steps: Steps, entry: Entry, like: string): Promise<(keyof CalendarDate)[]> {
  const [first = '', second = ''] = partsOfDate(like) ?? [];
  if (first.length > 2) return ['year', 'month', 'day'];
  let dayFirst = Number(first) > 12;
  if (!dayFirst && Number(second) <= 12) {
    await write(steps, entry, formatDate({ year: 2020, month: 10, day: 28 }, like, ['day', 'month', 'year']), 'date');
    await steps.look();
    dayFirst = steps.current(entry)?.element.value?.startsWith('28') ?? false;
  }
  return dayFirst ? ['day', 'month', 'year'] : ['month', 'day', 'year'];
}

/** Tab makes the field take its text, and correct it. */
export async function setNumber(steps: Steps, entry: Entry): Promise<Check> {
  const like = entry.element.value ?? '';
  const date = partsOfDate(like) && parseDate(entry.value);
  // Two digits tell neither the century nor which part is the year.
  entry.mute = !!date && !/\d{4}/.test(like);
  const order = date ? await orderOf(steps, entry, like) : [];
  const text = date ? formatDate(date, like, order) : entry.value;
  // A day is refused that the month before it does not have.
  if (date && date.day > 28) {
    await write(steps, entry, formatDate({ ...date, day: 1 }, like, order), 'date');
    // The field has the focus now. Another click into it can spoil the keys around it.
    await steps.look();
  }
  const numbersOf = (shown: string): string | undefined => partsOfDate(shown)?.map(Number).join();
  await write(steps, entry, text, date ? 'date' : 'text');
  await steps.press(entry.view.window, ['tab']);
  return checking(entry, ({ value = '' }) =>
    (date ? numbersOf(value) === numbersOf(text) : showsNumber(value, text)) ? undefined : `holds ${quote(value)}`,
  );
}

/** In Firefox a click opens the calendar a moment later, and the part then forgets the digits that it has so far. */
export async function setDate(steps: Steps, entry: Entry): Promise<Check> {
  const { year = 0, month = 0, day = 0 } = parseDate(entry.value) ?? {};
  const { window } = entry.view;
  const popups = (await steps.popups(window)).length;
  const checks: Check[] = [];
  for (const [at, element] of entry.parts.entries()) {
    const number = [year, month, day][at];
    const digits = [...String(number).padStart(at === 0 ? 4 : 2, '0')].map((digit) => [digit]);
    const check = checking({ element }, ({ name, value = '' }) =>
      numberIn(value) === number ? undefined : `has ${quote(value)} in ${quote(name)}`,
    );
    for (let tries = 0; tries < MOST_TRIES && check(steps.views); tries++) {
      const part = await show(steps, { view: entry.view, element });
      await steps.click(part);
      if (!(await steps.until(() => steps.current(part)?.element.states.includes('focused')))) continue;
      await steps.press(window, ['delete'], ...digits);
      await steps.until((views) => !check(views));
    }
    checks.push(check);
  }
  if ((await steps.popups(window)).length > popups) await steps.press(window, ['escape']);
  return (views) => checks.map((check) => check(views)).find(Boolean);
}

/** A cell shows a formula's result, so its text is checked in the sheet's editor, before Enter. */
export async function setCell(steps: Steps, entry: Entry): Promise<Check> {
  const { context, means } = steps;
  const { accessibility } = context.desktop.platform;
  const { element: sheet, view, name, value } = entry;
  const { address } = view.window;
  const { row = 0, column = 0 } = parseCell(name) ?? {};
  const keyed = await steps.focus(view.window);
  const holds = (views: View[], test: (text: string) => boolean): boolean =>
    flatten(views.map(({ root }) => root)).some(
      (it) => it.role !== 'cell' && test(it.value ?? (it.role === 'text' ? it.name : '')),
    );
  means.markSent();
  const asked = address && (await accessibility.reveal(address, sheet.id, row, column));
  const cellName = name.replace(/[\s$]/g, '').toUpperCase();
  if (!asked || !(await steps.until((views) => holds(views, (text) => text === cellName))))
    throw new CwuError('off_screen', `The sheet does not go to ${cellName}.`);
  // A sheet can go on telling the old text of the cell that has the focus.
  if (value === '') await steps.press(view.window, ['delete'], ['down']);
  else {
    await sendText(context, { before: [] }, means, keyed, value, true);
    // This drops what the sheet has completed from the cells above.
    await steps.press(view.window, ['delete']);
    if (!(await steps.until((views) => holds(views, (text) => text === value)))) {
      await steps.press(view.window, ['escape']);
      throw new CwuError('mismatch', `${cellName} did not take the text as it was typed.`);
    }
    await steps.press(view.window, ['enter']);
  }
  const isRight = (shown: string): boolean =>
    value.startsWith('=')
      ? !NO_RESULT.test(shown)
      : shown === value || (!/^0\d/.test(value) && showsNumber(shown, value));
  const range = { top: row, bottom: row, left: column, right: column };
  for (const patience = context.deadline.within(CELL_MS); ; await patience.sleep(LOOK_MS)) {
    await steps.look();
    const { root } = await accessibility.readRange(address, sheet.id, range, context.deadline);
    const shown = flatten([root]).find(({ role }) => role === 'cell')?.value ?? '';
    if (isRight(shown)) return () => undefined;
    const outcome = root.untold?.length ? 'gives an error or an empty text' : `shows ${quote(shown)}`;
    if (patience.expired) return () => `was written, and ${outcome}`;
  }
}
