import type { Deadline } from '../../deadline.js';
import { CwuError } from '../../errors.js';
import type { Reopening } from '../../reopening.js';
import type { Rect } from '../../tree/geometry.js';
import type { Display, Pixels, ScreenPort, SystemWindow } from '../ports.js';
import { drain } from './x11/drain.js';
import { grab } from './x11/grab.js';
import { pack, request, X } from './x11/protocol.js';
import type { XServer } from './x11/server.js';

const X_RRQueryVersion = 0;
const X_RRGetMonitors = 42;
const X_CompositeQueryVersion = 0;
const X_CompositeRedirectWindow = 1;
const X_CompositeUnredirectWindow = 3;
const X_CompositeNameWindowPixmap = 6;
/** Toolkits repaint on their next frame, and browsers a few frames later. */
const REPAINT_MS = 60;
const MOST_REPAINTS = 8;

async function useRandr({ link }: XServer): Promise<number> {
  const randr = await link.extension('RANDR');
  await link.ask(request(randr, X_RRQueryVersion, pack('44', 1, 5)));
  return randr;
}

async function useComposite({ link }: XServer): Promise<number> {
  const composite = await link.extension('Composite');
  await link.ask(request(composite, X_CompositeQueryVersion, pack('44', 0, 4)));
  return composite;
}

async function describeMonitor({ link }: XServer, entry: Buffer): Promise<Display> {
  const name = await link.ask(request(X.GetAtomName, 0, entry.subarray(0, 4)));
  return {
    name: name?.toString('utf8', 32, 32 + name.readUInt16LE(8)) ?? '',
    bounds: {
      x: entry.readInt16LE(8),
      y: entry.readInt16LE(10),
      width: entry.readUInt16LE(12),
      height: entry.readUInt16LE(14),
    },
    primary: entry.readUInt8(4) !== 0,
    scale: 1,
  };
}

export class X11Screen implements ScreenPort {
  constructor(private readonly server: Reopening<XServer>) {}

  async displays(): Promise<Display[]> {
    const x = await this.server.get();
    const randr = await x.once(useRandr).catch(() => undefined);
    const reply = randr ? await x.link.ask(request(randr, X_RRGetMonitors, pack('44', x.root, 1))) : undefined;
    const monitors: Promise<Display>[] = [];
    for (let at = 32; reply && at < reply.length; at += 24 + 4 * reply.readUInt16LE(at + 6))
      monitors.push(describeMonitor(x, reply.subarray(at)));
    if (monitors.length > 0) return Promise.all(monitors);
    const bounds = await x.rectangle(x.root);
    return bounds ? [{ name: 'screen', bounds, primary: true, scale: 1 }] : [];
  }

  async capture(region: Rect): Promise<Pixels> {
    const x = await this.server.get();
    return grab(x, x.root, region);
  }

  async captureWindow({ id, bounds }: SystemWindow, deadline: Deadline): Promise<Pixels> {
    const x = await this.server.get();
    const [composite, lineage] = await Promise.all([x.once(useComposite), x.lineage(Number(id))]);
    const frame = lineage.at(-1) ?? 0;
    const box = await x.rectangle(frame);
    if (!box) throw new CwuError('app_gone', 'The window has closed.');
    const [left, top] = [Math.max(0, bounds.x - box.x), Math.max(0, bounds.y - box.y)];
    const region = {
      x: left,
      y: top,
      width: Math.min(bounds.width, box.width - left),
      height: Math.min(bounds.height, box.height - top),
    };
    const pixmap = x.link.newId();
    // The window gets a buffer of its own, in which its app must first paint the parts that were covered.
    x.link.send(request(composite, X_CompositeRedirectWindow, pack('44', frame)));
    try {
      x.link.send(request(composite, X_CompositeNameWindowPixmap, pack('44', frame, pixmap)));
      await drain(x, Number(id), deadline);
      let last: Pixels | undefined;
      for (let round = 1; ; round++) {
        await deadline.sleep(REPAINT_MS);
        const pixels = await grab(x, pixmap, region);
        if (round === MOST_REPAINTS || last?.rgb.equals(pixels.rgb)) return pixels;
        last = pixels;
      }
    } finally {
      x.link.send(request(X.FreePixmap, 0, pack('4', pixmap)));
      x.link.send(request(composite, X_CompositeUnredirectWindow, pack('44', frame)));
      await x.link.sync();
    }
  }
}
