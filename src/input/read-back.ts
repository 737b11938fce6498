/** Whether `after` is `before` with `text` put in at the caret, in place of whatever was selected. */
export function isInsertion(before: string, after: string, text: string): boolean {
  const kept = after.length - text.length;
  if (kept < 0 || kept > before.length || (after === before && text !== before && text !== '')) return false;
  let start = 0;
  while (start < kept && before[start] === after[start]) start++;
  let end = 0;
  while (end < kept && before.at(-1 - end) === after.at(-1 - end)) end++;
  const at = after.indexOf(text, kept - end);
  return at >= 0 && at <= start;
}
