/** From 0x??RRGGBB words, whose top byte is not alpha. Four pixels make three words. */
export function toRgb(pixels: Uint32Array, count: number): Buffer<ArrayBuffer> {
  const rgb = Buffer.allocUnsafeSlow(Math.ceil(count / 4) * 12);
  const out = new DataView(rgb.buffer);
  for (let from = 0, to = 0; from < count; from += 4, to += 12) {
    const b = pixels[from + 1] ?? 0;
    const c = pixels[from + 2] ?? 0;
    out.setUint32(to, ((pixels[from] ?? 0) << 8) | ((b >>> 16) & 0xff));
    out.setUint32(to + 4, (b << 16) | ((c >>> 8) & 0xffff));
    out.setUint32(to + 8, (c << 24) | ((pixels[from + 3] ?? 0) & 0xffffff));
  }
  return rgb.subarray(0, count * 3);
}

/** The other way round: four bytes a pixel, blue first. */
export function toBgrx(rgb: Buffer): Buffer {
  const bgrx = Buffer.alloc((rgb.length / 3) * 4);
  for (let at = 0; 3 * at < rgb.length; at++) bgrx.writeUInt32LE(rgb.readUIntBE(3 * at, 3), 4 * at);
  return bgrx;
}
