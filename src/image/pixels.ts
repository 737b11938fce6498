import type { Pixels } from '../platform/ports.js';
import type { Rect } from '../tree/geometry.js';

/** The bytes of `part`, which lies within the image. */
export function crop({ rgb, width }: Pixels, part: Rect): Buffer {
  const row = (y: number): Buffer => rgb.subarray(3 * (y * width + part.x), 3 * (y * width + part.x + part.width));
  return Buffer.concat(Array.from({ length: part.height }, (_, at) => row(part.y + at)));
}
