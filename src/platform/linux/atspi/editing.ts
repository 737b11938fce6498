import type { App } from './app.js';
import { CARET_OFFSET, CHARACTER_COUNT, DELETE_TEXT, INSERT_TEXT, type Ref, SET_CARET } from './protocol.js';

/** False if the app refuses. Where the caret ends up is the toolkit's matter. */
export async function insertAtCaret(app: App, ref: Ref, text: string): Promise<boolean> {
  const caret = await app.call(ref, CARET_OFFSET);
  if (caret === undefined || caret < 0) return false;
  const length = app.toolkit.insertUnit === 'bytes' ? Buffer.byteLength(text) : text.length;
  return (await app.call(ref, INSERT_TEXT, caret, text, length)) === true;
}

/** Leaves the caret after what went in, which a field can cut short. False if nothing did. */
export async function insertBeforeCaret(app: App, ref: Ref, text: string): Promise<boolean> {
  const [caret = 0, before = 0] = await Promise.all([app.call(ref, CARET_OFFSET), app.call(ref, CHARACTER_COUNT)]);
  if (!(await insertAtCaret(app, ref, text))) return false;
  const added = ((await app.call(ref, CHARACTER_COUNT)) ?? before) - before;
  if (added > 0) await app.call(ref, SET_CARET, caret + added);
  return added > 0;
}

/** Takes out `part`, which follows `before`, and leaves the caret there. */
export async function cutPart(app: App, ref: Ref, before: string, part: string): Promise<boolean> {
  // GTK takes a length in bytes, and counts its offsets in characters.
  const lengthOf = (text: string): number => (app.toolkit.insertUnit === 'UTF-16' ? text : [...text]).length;
  const start = lengthOf(before);
  if (part !== '' && (await app.call(ref, DELETE_TEXT, start, start + lengthOf(part))) !== true) return false;
  return (await app.call(ref, SET_CARET, start)) !== undefined;
}
