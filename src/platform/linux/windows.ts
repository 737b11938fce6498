import { isUtf8 } from 'node:buffer';
import { Reopening } from '../../reopening.js';
import type { Rect } from '../../tree/geometry.js';
import type { SystemWindow, WindowsPort } from '../ports.js';
import type { Session } from './session.js';
import { words, XConnection } from './xcb.js';

const ATOM_NAMES = [
  'AT_SPI_BUS',
  'WM_CLASS',
  'WM_NAME',
  'WM_TRANSIENT_FOR',
  '_GTK_FRAME_EXTENTS',
  '_NET_ACTIVE_WINDOW',
  '_NET_CLIENT_LIST_STACKING',
  '_NET_FRAME_EXTENTS',
  '_NET_WM_NAME',
  '_NET_WM_PID',
  '_NET_WM_STATE',
  '_NET_WM_STATE_HIDDEN',
  '_NET_WM_STATE_MODAL',
  '_NET_WM_WINDOW_TYPE',
  '_NET_WM_WINDOW_TYPE_DESKTOP',
  '_NET_WM_WINDOW_TYPE_DOCK',
] as const;

type AtomName = (typeof ATOM_NAMES)[number];

interface Display {
  x: XConnection;
  atom(name: AtomName): number;
}

async function openDisplay(session: Session): Promise<Display> {
  const x = await XConnection.open(session);
  const atoms = await Promise.all(ATOM_NAMES.map((name) => x.atom(name)));
  return { x, atom: (name) => atoms[ATOM_NAMES.indexOf(name)] ?? 0 };
}

/** Moves each edge outwards by a frame property's left, right, top and bottom, or inwards with `sign` -1. */
function grow(rect: Rect, extents: Buffer, sign: 1 | -1): Rect {
  const [left = 0, right = 0, top = 0, bottom = 0] = words(extents).map((size) => size * sign);
  return { x: rect.x - left, y: rect.y - top, width: rect.width + left + right, height: rect.height + top + bottom };
}

async function describeWindow({ x, atom }: Display, id: number, activeId?: number): Promise<SystemWindow | undefined> {
  const property = (name: AtomName): Promise<Buffer> => x.property(id, atom(name));
  const [rect, title, legacyTitle, classes, pid, state, type, owner, border, shadow] = await Promise.all([
    x.rectangle(id),
    property('_NET_WM_NAME'),
    property('WM_NAME'),
    property('WM_CLASS'),
    property('_NET_WM_PID'),
    property('_NET_WM_STATE'),
    property('_NET_WM_WINDOW_TYPE'),
    property('WM_TRANSIENT_FOR'),
    property('_NET_FRAME_EXTENTS'),
    property('_GTK_FRAME_EXTENTS'),
  ]);
  if (!rect) return undefined;
  const flags = [...words(state), ...words(type)];
  const has = (name: AtomName): boolean => flags.includes(atom(name));
  const content = grow(rect, shadow, -1);
  const [instance = '', appClass = ''] = classes.toString().toLowerCase().split('\0');
  return {
    id: String(id),
    pid: words(pid)[0] || null,
    title: title.length > 0 ? title.toString() : legacyTitle.toString(isUtf8(legacyTitle) ? 'utf8' : 'latin1'),
    appNames: [appClass, instance].filter(Boolean),
    bounds: grow(content, border, 1),
    content,
    active: id === activeId,
    minimized: has('_NET_WM_STATE_HIDDEN'),
    modal: has('_NET_WM_STATE_MODAL'),
    shell: has('_NET_WM_WINDOW_TYPE_DESKTOP') || has('_NET_WM_WINDOW_TYPE_DOCK'),
    ownerId: words(owner)[0]?.toString(),
  };
}

export class X11Windows implements WindowsPort {
  private readonly display: Reopening<Display>;

  constructor(session: Session) {
    this.display = new Reopening(
      () => openDisplay(session),
      ({ x }) => x,
    );
  }

  async list(): Promise<SystemWindow[]> {
    const display = await this.display.get();
    const { x, atom } = display;
    const [stacking, active] = await Promise.all([
      x.property(x.root, atom('_NET_CLIENT_LIST_STACKING')),
      x.property(x.root, atom('_NET_ACTIVE_WINDOW')),
    ]);
    const managed = stacking.length > 0 || active.length > 0;
    const ids = managed ? words(stacking) : await x.topLevels('windows');
    const windows = await Promise.all(ids.reverse().map((id) => describeWindow(display, id, words(active)[0])));
    // Without a window manager's list, only a class tells an app's window from a toolkit's helper.
    return windows.flatMap((window) => (window && (managed || window.appNames.length > 0) ? window : []));
  }

  /** Where the open menus and other popups are, front to back. */
  async popups(): Promise<Rect[]> {
    const { x } = await this.display.get();
    const rects = await Promise.all((await x.topLevels('popups')).reverse().map((id) => x.rectangle(id)));
    return rects.filter((rect) => rect !== undefined);
  }

  /** The accessibility bus that belongs to this display; empty if none has been started. */
  async accessibilityBusAddress(): Promise<string> {
    const { x, atom } = await this.display.get();
    return (await x.property(x.root, atom('AT_SPI_BUS'))).toString();
  }

  close(): void {
    this.display.close();
  }
}
