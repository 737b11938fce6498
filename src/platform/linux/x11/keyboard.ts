import type { Deadline } from '../../../deadline.js';
import { CwuError } from '../../../errors.js';
import type { Key } from '../../ports.js';
import type { Devices } from './devices.js';
import { drain } from './drain.js';
import { Keymap, type Stroke } from './keymap.js';
import { keysymOf } from './keysyms.js';
import { EVENT, pack, request, X } from './protocol.js';
import type { XServer } from './server.js';

const X_kbGetState = 4;
const X_kbLatchLockState = 5;
const XkbUseCoreKbd = 0x100;
const LockMask = 2;

/** What typing has changed on the server. */
interface Changes {
  keycodes: number[];
  capsLock: boolean;
}

export async function keyboardState(
  { link }: XServer,
  { xkb }: Devices,
): Promise<{ held: number; capsLock: boolean; group: number }> {
  const reply = (await link.ask(request(xkb, X_kbGetState, pack('22', XkbUseCoreKbd)))) ?? Buffer.alloc(32);
  return { held: reply.readUInt8(9), capsLock: (reply.readUInt8(11) & LockMask) !== 0, group: reply.readUInt8(12) };
}

function setCapsLock({ link }: XServer, { xkb }: Devices, on: boolean): void {
  link.send(request(xkb, X_kbLatchLockState, pack('21144', XkbUseCoreKbd, LockMask, on ? LockMask : 0)));
}

/** Undoes what a dead process changed, and releases its keys. The server ignores a release of a key that the person holds. */
export async function recoverKeyboard(x: XServer, devices: Devices, leftover: string): Promise<void> {
  const down = (await x.link.ask(request(X.QueryKeymap, 0)))?.subarray(8) ?? Buffer.alloc(32);
  for (let keycode = 8; keycode < 256; keycode++)
    if (down.readUInt8(keycode >> 3) & (1 << (keycode & 7))) devices.fake(EVENT.KeyRelease, keycode);
  const [capsLock, ...keycodes] = leftover.split(' ').map(Number);
  const valid = keycodes.filter((keycode) => keycode > 8 && keycode < 256);
  if (valid.length > 0) (await Keymap.read(x, devices, 0)).bind(valid, []);
  if (capsLock === 1) setCapsLock(x, devices, true);
  await x.link.sync();
}

/** Presses any key under any layout: with the layout's own keys where it has them, and else with spare ones. */
export class Keyboard {
  private readonly changes: Changes = { keycodes: [], capsLock: false };
  private bound = new Map<number, Stroke>();
  private readonly down = new Set<Key>();

  private constructor(
    private readonly x: XServer,
    private readonly devices: Devices,
    private readonly keymap: Keymap,
    private readonly capsLock: boolean,
    private readonly remember: (leftover: string) => void,
  ) {}

  static async open(x: XServer, devices: Devices, remember: (leftover: string) => void): Promise<Keyboard> {
    const { capsLock, group } = await keyboardState(x, devices);
    return new Keyboard(x, devices, await Keymap.read(x, devices, group), capsLock, remember);
  }

  async prepare(keys: readonly Key[], window: number, deadline: Deadline): Promise<number> {
    const { keymap, changes } = this;
    const chord = keys.some((key) => key === 'ctrl' || key === 'alt' || key === 'super');
    const missing = new Set<number>();
    let count = 0;
    for (; count < keys.length; count++) {
      const keysym = keysymOf(keys[count] ?? '');
      if (keymap.find(keysym) || (chord && keymap.findElsewhere(keysym)) || missing.has(keysym)) continue;
      if (missing.size === 2 * keymap.spare.length) break;
      missing.add(keysym);
    }
    if (count === 0)
      throw new CwuError('unavailable', 'The keyboard layout lacks a character, and has no spare key for it.');
    const unlocks =
      this.capsLock &&
      !changes.capsLock &&
      keys.some((key) => key.toUpperCase() !== key.toLowerCase() && [...key].length === 1);
    const binds = [...missing].some((keysym) => !this.bound.has(keysym));
    if (unlocks || binds) {
      changes.capsLock ||= unlocks;
      if (binds) changes.keycodes = keymap.spare;
      this.remember([Number(changes.capsLock), ...changes.keycodes].join(' '));
    }
    if (unlocks) setCapsLock(this.x, this.devices, false);
    if (binds) {
      this.bound = keymap.bind(keymap.spare, [...missing]);
      await drain(this.x, window, deadline);
    }
    return count;
  }

  /** Gives the number of keys that went down. */
  press(key: Key, down: boolean): number {
    const keysym = keysymOf(key);
    const stroke = this.keymap.find(keysym) ?? this.bound.get(keysym) ?? this.keymap.findElsewhere(keysym);
    if (!stroke) throw new Error(`The key ${key} was not prepared`);
    const shift = stroke.shift && !this.down.has('shift') ? this.keymap.find(keysymOf('shift')) : undefined;
    const keycodes = shift ? [shift.keycode, stroke.keycode] : [stroke.keycode];
    for (const keycode of down ? keycodes : keycodes.reverse())
      this.devices.fake(down ? EVENT.KeyPress : EVENT.KeyRelease, keycode);
    this.down[down ? 'add' : 'delete'](key);
    return down ? keycodes.length : 0;
  }

  restore(): void {
    if (this.changes.keycodes.length > 0) this.keymap.bind(this.changes.keycodes, []);
    if (this.changes.capsLock) setCapsLock(this.x, this.devices, true);
  }
}
