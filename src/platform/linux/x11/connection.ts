import { createConnection } from 'node:net';
import type { Deadline } from '../../../deadline.js';
import { CwuError, messageOf } from '../../../errors.js';
import { printable } from '../../../tree/text.js';
import type { Pointer } from '../libc.js';
import type { Session } from '../session.js';
import { loadXcb, type Xcb } from './library.js';
import { EVENT, pack, request, typeOf, X } from './protocol.js';

const PATIENCE_MS = 4000;
/** The longest that one wait blocks the event loop. */
const SLICE_MS = 20;
const POLLIN = 1;

/** The root window of `screen`, from the connection setup as the X protocol lays it out. */
function rootOf(setup: Buffer, screen: number): number {
  let at = 40 + Math.ceil(setup.readUInt16LE(24) / 4) * 4 + 8 * setup.readUInt8(29);
  for (let skipped = 0; skipped < screen; skipped++) {
    let depths = setup.readUInt8(at + 39);
    for (at += 40; depths > 0; depths--) at += 8 + 24 * setup.readUInt16LE(at + 2);
  }
  return setup.readUInt32LE(at);
}

function silent(display: string): CwuError {
  return new CwuError('not_responding', `The X server at ${printable(display)} is not responding.`);
}

/**
 * libxcb waits without end for a frozen server's greeting, and no thread that waits there lets the process exit. So a
 * local server is first asked for a protocol version that it lacks, which a live one refuses at once.
 */
function answersAtAll(display: string): Promise<boolean> {
  const [, number] = /^(?:unix)?:(\d+)/.exec(display) ?? [];
  if (!number) return Promise.resolve(true);
  return new Promise((resolve) => {
    const socket = createConnection(`/tmp/.X11-unix/X${number}`);
    const settle = (answered: boolean) => (): void => {
      socket.destroy();
      resolve(answered);
    };
    // Where the socket fails, libxcb has other ways in, and finds out for itself.
    socket
      .on('error', settle(true))
      .on('data', settle(true))
      .on('end', settle(true))
      .setTimeout(PATIENCE_MS, settle(false));
    socket.write('l'.padEnd(12, '\0'));
  });
}

/** A connection to an X server. Requests go out at once and replies are awaited later, so that they pipeline. */
export class XConnection {
  private closed = false;
  private stalledAt = 0;
  private readonly listeners = new Set<(event: Buffer) => void>();

  private constructor(
    readonly xcb: Xcb,
    private readonly handle: Pointer,
    readonly root: number,
    private readonly display: string,
  ) {}

  static async open({ display, xauthority }: Session): Promise<XConnection> {
    const answers = answersAtAll(display);
    const xcb = await loadXcb().catch((cause: unknown) => {
      const hint = 'Install libxcb (on Debian, libxcb1).';
      throw new CwuError('unavailable', `The X11 library does not load: ${messageOf(cause)}`, { hint, cause });
    });
    if (!(await answers)) throw silent(display);
    const screen: [number] = [0];
    // libxcb takes the cookie file from the environment alone.
    const { XAUTHORITY: ownCookies } = process.env;
    if (xauthority) process.env.XAUTHORITY = xauthority;
    const handle = xcb.connect(display, screen);
    if (ownCookies === undefined) delete process.env.XAUTHORITY;
    else process.env.XAUTHORITY = ownCookies;
    if (xcb.hasError(handle)) {
      xcb.disconnect(handle);
      throw new CwuError('no_desktop', `Cannot connect to the X display ${printable(display)}.`, {
        hint: 'Check DISPLAY and XAUTHORITY, or make a desktop with `cwu desktop -- COMMAND`.',
      });
    }
    const setup = xcb.setup(handle);
    const length = 8 + 4 * xcb.copy(setup, 8).readUInt16LE(6);
    return new XConnection(xcb, handle, rootOf(xcb.copy(setup, length), screen[0]), display);
  }

  get broken(): boolean {
    return this.closed || this.xcb.hasError(this.handle) !== 0;
  }

  newId(): number {
    this.throwIfBroken();
    return this.xcb.generateId(this.handle);
  }

  /** Queues a request that has no reply. It goes out with the next one that has. */
  send(bytes: Buffer): void {
    this.throwIfBroken();
    this.xcb.send(this.handle, bytes, false);
  }

  flush(): void {
    this.throwIfBroken();
    this.xcb.flush(this.handle);
  }

  /** The reply's bytes, or undefined for an X error. libxcb's own wait has no time limit, so this one polls. */
  async ask(bytes: Buffer): Promise<Buffer | undefined> {
    const { xcb, handle } = this;
    this.throwIfBroken();
    const sequence = xcb.send(handle, bytes, true);
    // The caller's other requests join this one's write.
    await undefined;
    const reply: [Pointer | null] = [null];
    const error: [Pointer | null] = [null];
    for (const until = performance.now() + PATIENCE_MS; ;) {
      this.flush();
      if (xcb.pollForReply(handle, sequence, reply, error)) break;
      if (performance.now() > until) throw silent(this.display);
      if (!this.readable(SLICE_MS)) await new Promise((resolve) => setTimeout(resolve, SLICE_MS));
    }
    if (error[0]) xcb.libc.free(error[0]);
    return reply[0] ? this.take(reply[0], 0) : undefined;
  }

  /** Waits until the server has carried out all requests so far, and hands out the events that came meanwhile. */
  async sync(): Promise<void> {
    await this.ask(request(X.GetInputFocus, 0));
    this.dispatch();
  }

  /** An extension's major opcode. */
  async extension(name: string): Promise<number> {
    const reply = await this.ask(request(X.QueryExtension, 0, pack('22', name.length), Buffer.from(name)));
    if (reply?.readUInt8(8)) return reply.readUInt8(9);
    throw new CwuError('unavailable', `The X server lacks the ${name} extension.`);
  }

  /** Events reach a listener only during `sync`, `until` and `dispatch`. Gives the way to stop listening. */
  listen(listener: (event: Buffer) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Hands out events until `done` holds. False if the deadline comes first. */
  async until(done: () => boolean, deadline: Deadline, sliceMs = 2): Promise<boolean> {
    for (;;) {
      this.flush();
      this.dispatch();
      if (done()) return true;
      deadline.throwIfCancelled();
      if (deadline.expired) return false;
      this.stalledAt = 0;
      if (!this.readable(sliceMs)) await new Promise(setImmediate);
    }
  }

  close(): void {
    if (!this.closed) this.xcb.disconnect(this.handle);
    this.closed = true;
  }

  /** Hands out the events that have come, without waiting. */
  dispatch(): void {
    while (!this.broken) {
      const memory = this.xcb.pollForEvent(this.handle);
      if (!memory) return;
      // libxcb puts a sequence number between a long event's head and its rest.
      const event = this.take(memory, 4);
      for (const listener of this.listeners) listener(event);
    }
  }

  /** Copies and frees a reply or an event, whose rest starts `gap` bytes behind its head. */
  private take(memory: Pointer, gap: number): Buffer {
    const head = this.xcb.copy(memory, 32);
    const extra = gap === 0 || typeOf(head) === EVENT.GenericEvent ? 4 * head.readUInt32LE(4) : 0;
    const bytes = extra > 0 ? this.xcb.copy(memory, 32 + gap + extra) : head;
    this.xcb.libc.free(memory);
    return bytes;
  }

  /** Waits a slice for data. Once one request has waited in vain, the others behind it do not wait again. */
  private readable(sliceMs: number): boolean {
    const timeout = performance.now() - this.stalledAt < SLICE_MS ? 0 : sliceMs;
    const ready = this.xcb.libc.poll(Int32Array.of(this.xcb.descriptor(this.handle), POLLIN), 1, timeout) > 0;
    if (!ready) this.stalledAt = performance.now();
    return ready;
  }

  private throwIfBroken(): void {
    if (this.broken) throw new CwuError('no_desktop', `The X display ${printable(this.display)} has gone.`);
  }
}
