// nut-js capturing the screen and cwu's own encoder settings fitting it, once for each line on standard input.
import { createInterface } from 'node:readline';
import nut from '@nut-tree-fork/nut-js';
import sharp from 'sharp';

sharp.cache(false);
for await (const _ of createInterface({ input: process.stdin })) {
  const started = performance.now();
  const { data, width, height } = await nut.screen.grab();
  const rgb = Buffer.allocUnsafe(3 * width * height);
  for (let from = 0, to = 0; to < rgb.length; from += 4, to += 3) {
    rgb[to] = data[from + 2];
    rgb[to + 1] = data[from + 1];
    rgb[to + 2] = data[from];
  }
  const fitted = sharp(rgb, { raw: { width, height, channels: 3 } }).resize(1456, 819, {
    fit: 'fill',
    kernel: 'lanczos3',
  });
  const image = await fitted.jpeg({ quality: 75, optimiseCoding: false }).toBuffer();
  console.log(JSON.stringify({ ms: performance.now() - started, nodes: image.length }));
}
