import { CwuError } from '../../../errors.js';
import type { Rect } from '../../../tree/geometry.js';
import type { Pixels } from '../../ports.js';
import { toRgb } from '../../rgb.js';
import { pack, request, X, ZPixmap } from './protocol.js';
import type { XServer } from './server.js';

const X_ShmAttach = 1;
const X_ShmDetach = 2;
const X_ShmGetImage = 4;
const AllPlanes = 0xffffffff;
const IPC_PRIVATE = 0;
const IPC_CREAT = 0o1000;
const IPC_RMID = 0;

/** One shared memory segment for each connection, as large as the largest capture so far. */
class SharedImage {
  /** Captures take turns, since they share the memory. */
  queue: Promise<unknown> = Promise.resolve();
  private segment: { id: number; memory: bigint; pixels: Uint32Array } | undefined;

  constructor(private readonly x: XServer) {
    x.onClose.push(() => this.segment && x.link.xcb.libc.shmdt(this.segment.memory));
  }

  /** Undefined where the server cannot share memory, as over a network. */
  async get(
    drawable: number,
    { x, y, width, height }: Rect,
  ): Promise<{ depth: number; pixels: Uint32Array } | undefined> {
    const { link } = this.x;
    const shm = await this.x.once(useShm);
    if (!shm) return undefined;
    if ((this.segment?.pixels.length ?? 0) < width * height) await this.allocate(shm, width * height);
    const { segment } = this;
    const reply =
      segment &&
      (await link.ask(
        request(shm, X_ShmGetImage, pack('422224444', drawable, x, y, width, height, AllPlanes, ZPixmap, segment.id)),
      ));
    return reply && { depth: reply.readUInt8(1), pixels: segment.pixels };
  }

  private async allocate(shm: number, count: number): Promise<void> {
    const { link } = this.x;
    const { libc } = link.xcb;
    if (this.segment) {
      link.send(request(shm, X_ShmDetach, pack('4', this.segment.id)));
      libc.shmdt(this.segment.memory);
      this.segment = undefined;
    }
    const key = libc.shmget(IPC_PRIVATE, 4 * count, IPC_CREAT | 0o600);
    if (key < 0) return;
    const memory = libc.shmat(key, null, 0);
    // Linux lets the server attach a segment that is marked for removal, which then goes even if this process is killed.
    libc.shmctl(key, IPC_RMID, null);
    if (BigInt.asIntN(64, memory) === -1n) return;
    this.segment = { id: link.newId(), memory, pixels: new Uint32Array(libc.koffi.view(memory, 4 * count)) };
    link.send(request(shm, X_ShmAttach, pack('444', this.segment.id, key)));
    await link.sync();
  }
}

function useShm({ link }: XServer): Promise<number | undefined> {
  return link.extension('MIT-SHM').catch(() => undefined);
}

function sharedImage(x: XServer): SharedImage {
  return new SharedImage(x);
}

async function overSocket(
  { link }: XServer,
  drawable: number,
  { x, y, width, height }: Rect,
): Promise<{ depth: number; pixels: Uint32Array }> {
  const reply = await link.ask(request(X.GetImage, ZPixmap, pack('422224', drawable, x, y, width, height, AllPlanes)));
  if (!reply) throw new CwuError('unavailable', 'The X server gave no image.');
  return { depth: reply.readUInt8(1), pixels: new Uint32Array(Uint8Array.from(reply.subarray(32)).buffer) };
}

/** The pixels of a part of a window or a pixmap. */
export function grab(x: XServer, drawable: number, region: Rect): Promise<Pixels> {
  const shared = x.once(sharedImage);
  const grabbed = shared.queue.then(async () => {
    const { depth, pixels } = (await shared.get(drawable, region)) ?? (await overSocket(x, drawable, region));
    if (depth !== 24 && depth !== 32)
      throw new CwuError('unavailable', `The screen has ${depth} bits of colour, and cwu needs 24.`);
    const { width, height } = region;
    const rgb = toRgb(pixels, width * height);
    return { width, height, rgb, [Symbol.dispose]: () => rgb.buffer.transfer(0) };
  });
  shared.queue = grabbed.then(
    () => {},
    () => {},
  );
  return grabbed;
}
