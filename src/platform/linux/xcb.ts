import { createConnection } from 'node:net';
import { CwuError, messageOf } from '../../errors.js';
import { printable } from '../../tree/text.js';
import type { Session } from './session.js';

const PATIENCE_MS = 4000;
/** The longest that one wait for a reply blocks the event loop. */
const SLICE_MS = 20;
const POLLIN = 1;
const XCB_GET_PROPERTY_TYPE_ANY = 0;
const LONGEST_PROPERTY_WORDS = 16384;

type Pointer = bigint;
/** A request's sequence number. C wraps it in a struct of one integer, which is returned just as the integer is. */
type Cookie = number;

interface Library {
  connect(display: string, screen: [number]): Pointer;
  disconnect(connection: Pointer): void;
  hasError(connection: Pointer): number;
  descriptor(connection: Pointer): number;
  flush(connection: Pointer): number;
  setup(connection: Pointer): Pointer;
  pollForReply(connection: Pointer, cookie: Cookie, reply: [Pointer | null], error: [Pointer | null]): number;
  internAtom(connection: Pointer, onlyIfExists: number, length: number, name: string): Cookie;
  getProperty(
    connection: Pointer,
    remove: number,
    window: number,
    atom: number,
    type: number,
    offset: number,
    words: number,
  ): Cookie;
  getGeometry(connection: Pointer, window: number): Cookie;
  getAttributes(connection: Pointer, window: number): Cookie;
  translate(connection: Pointer, from: number, to: number, x: number, y: number): Cookie;
  queryTree(connection: Pointer, window: number): Cookie;
  poll(descriptors: Int32Array, count: number, timeout: number): number;
  free(memory: Pointer): void;
  /** A copy of `length` bytes at `memory`. */
  copy(memory: Pointer, length: number): Buffer;
}

let library: Promise<Library> | undefined;

async function load(): Promise<Library> {
  const { default: koffi } = await import('koffi');
  const xcb = koffi.load('libxcb.so.1');
  const libc = koffi.load(null);
  const memcpy = libc.func('void *memcpy(void *, const void *, size_t)');
  return {
    connect: xcb.func('void *xcb_connect(const char *, _Out_ int *)'),
    disconnect: xcb.func('void xcb_disconnect(void *)'),
    hasError: xcb.func('int xcb_connection_has_error(void *)'),
    descriptor: xcb.func('int xcb_get_file_descriptor(void *)'),
    flush: xcb.func('int xcb_flush(void *)'),
    setup: xcb.func('void *xcb_get_setup(void *)'),
    pollForReply: xcb.func('int xcb_poll_for_reply(void *, uint32_t, _Out_ void **, _Out_ void **)'),
    internAtom: xcb.func('uint32_t xcb_intern_atom(void *, uint8_t, uint16_t, const char *)'),
    getProperty: xcb.func(
      'uint32_t xcb_get_property(void *, uint8_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t)',
    ),
    getGeometry: xcb.func('uint32_t xcb_get_geometry(void *, uint32_t)'),
    getAttributes: xcb.func('uint32_t xcb_get_window_attributes(void *, uint32_t)'),
    translate: xcb.func('uint32_t xcb_translate_coordinates(void *, uint32_t, uint32_t, int16_t, int16_t)'),
    queryTree: xcb.func('uint32_t xcb_query_tree(void *, uint32_t)'),
    poll: libc.func('int poll(void *, unsigned long, int)'),
    free: libc.func('void free(void *)'),
    copy(memory, length) {
      const bytes = Buffer.allocUnsafe(length);
      memcpy(bytes, memory, length);
      return bytes;
    },
  };
}

/** The root window of `screen`, from the connection setup as the X protocol lays it out. */
function rootOf(setup: Buffer, screen: number): number {
  let at = 40 + Math.ceil(setup.readUInt16LE(24) / 4) * 4 + 8 * setup.readUInt8(29);
  for (let skipped = 0; skipped < screen; skipped++) {
    let depths = setup.readUInt8(at + 39);
    for (at += 40; depths > 0; depths--) at += 8 + 24 * setup.readUInt16LE(at + 2);
  }
  return setup.readUInt32LE(at);
}

export function words(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length >> 2 }, (_, at) => bytes.readUInt32LE(at * 4));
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

  private constructor(
    private readonly xcb: Library,
    private readonly handle: Pointer,
    readonly root: number,
    private readonly display: string,
  ) {}

  static async open({ display, xauthority }: Session): Promise<XConnection> {
    const answers = answersAtAll(display);
    library ??= load();
    const xcb = await library.catch((cause: unknown) => {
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

  async atom(name: string): Promise<number> {
    const reply = await this.request((handle) => this.xcb.internAtom(handle, 0, name.length, name));
    return reply?.readUInt32LE(8) ?? 0;
  }

  /** A property's bytes; none if the window or the property does not exist. */
  async property(window: number, atom: number): Promise<Buffer> {
    const reply = await this.request((handle) =>
      this.xcb.getProperty(handle, 0, window, atom, XCB_GET_PROPERTY_TYPE_ANY, 0, LONGEST_PROPERTY_WORDS),
    );
    return reply?.subarray(32, 32 + (reply.readUInt32LE(16) * reply.readUInt8(1)) / 8) ?? Buffer.alloc(0);
  }

  /** A window's rectangle on the root window; undefined if it has gone. */
  async rectangle(window: number): Promise<{ x: number; y: number; width: number; height: number } | undefined> {
    const [size, origin] = await Promise.all([
      this.request((handle) => this.xcb.getGeometry(handle, window)),
      this.request((handle) => this.xcb.translate(handle, window, this.root, 0, 0)),
    ]);
    if (!size || !origin) return undefined;
    return {
      x: origin.readInt16LE(12),
      y: origin.readInt16LE(14),
      width: size.readUInt16LE(16),
      height: size.readUInt16LE(18),
    };
  }

  /** The root's mapped children, bottom first: the menus and tooltips that bypass the window manager, or the others. */
  async topLevels(kind: 'popups' | 'windows'): Promise<number[]> {
    const XCB_MAP_STATE_VIEWABLE = 2;
    const tree = await this.request((handle) => this.xcb.queryTree(handle, this.root));
    const children = tree ? words(tree.subarray(32)) : [];
    const attributes = await Promise.all(
      children.map((child) => this.request((handle) => this.xcb.getAttributes(handle, child))),
    );
    return children.filter(
      (_, at) =>
        attributes[at]?.readUInt8(26) === XCB_MAP_STATE_VIEWABLE &&
        attributes[at].readUInt8(27) === Number(kind === 'popups'),
    );
  }

  close(): void {
    if (!this.closed) this.xcb.disconnect(this.handle);
    this.closed = true;
  }

  /** The reply's bytes, or undefined for an X error. libxcb's own wait has no time limit, so this one polls. */
  private async request(send: (handle: Pointer) => Cookie): Promise<Buffer | undefined> {
    const { xcb, handle } = this;
    this.throwIfBroken();
    const cookie = send(handle);
    // The caller's other requests join this one's write.
    await undefined;
    const reply: [Pointer | null] = [null];
    const error: [Pointer | null] = [null];
    for (const until = Date.now() + PATIENCE_MS; ; ) {
      this.throwIfBroken();
      if (xcb.pollForReply(handle, cookie, reply, error)) break;
      if (Date.now() > until) throw silent(this.display);
      xcb.flush(handle);
      if (xcb.pollForReply(handle, cookie, reply, error)) break;
      if (!this.readable()) await new Promise((resolve) => setTimeout(resolve, SLICE_MS));
    }
    if (error[0]) xcb.free(error[0]);
    if (!reply[0]) return undefined;
    const head = xcb.copy(reply[0], 32);
    const extra = 4 * head.readUInt32LE(4);
    const bytes = extra > 0 ? xcb.copy(reply[0], 32 + extra) : head;
    xcb.free(reply[0]);
    return bytes;
  }

  /** Waits a slice for data. Once one request has waited in vain, the others behind it do not wait again. */
  private readable(): boolean {
    const timeout = Date.now() - this.stalledAt < SLICE_MS ? 0 : SLICE_MS;
    const ready = this.xcb.poll(Int32Array.of(this.xcb.descriptor(this.handle), POLLIN), 1, timeout) > 0;
    if (!ready) this.stalledAt = Date.now();
    return ready;
  }

  private throwIfBroken(): void {
    if (this.broken) throw new CwuError('no_desktop', `The X display ${printable(this.display)} has gone.`);
  }
}
