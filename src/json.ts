import { printable, unicodeEscape } from './tree/text.js';

/** JSON on one line that is safe on a terminal. With `ascii` it also survives any code page. */
export function toJsonLine(value: unknown, ascii = false): string {
  const json = printable(JSON.stringify(value));
  return ascii ? json.replace(/[^ -~]/g, unicodeEscape) : json;
}
