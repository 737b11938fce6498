import { printable, unicodeEscape } from './tree/text.js';

/** Leaves out an image's bytes. JSON on one line that is safe on a terminal. With `ascii` it also survives any code page. */
export function toJsonLine(value: unknown, ascii = false): string {
  const json = printable(
    JSON.stringify(value, (key, inner) => (key === 'image' && inner?.type === 'Buffer' ? undefined : inner)),
  );
  return ascii ? json.replace(/[^ -~]/g, unicodeEscape) : json;
}
