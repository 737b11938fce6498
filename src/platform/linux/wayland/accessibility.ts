import { Deadline } from '../../../deadline.js';
import type { Reopening } from '../../../reopening.js';
import { type Element, isOffscreen } from '../../../tree/element.js';
import type { Rect } from '../../../tree/geometry.js';
import type { AccessibleApp, AccessibleWindow, Popup, SystemWindow, WindowAddress } from '../../ports.js';
import { LinuxAccessibility } from '../accessibility.js';
import type { App } from '../atspi/app.js';
import { insertBeforeCaret } from '../atspi/editing.js';
import {
  ATSPI_COORD_TYPE_WINDOW,
  DELETE_TEXT,
  GET_EXTENTS,
  GET_SELECTION,
  GET_STATE,
  has,
  STATE,
} from '../atspi/protocol.js';
import type { Space } from '../atspi/space.js';
import { names } from '../processes.js';
import type { Session } from '../session.js';
import { type Compositor, NO_PLACE, parseWindowId, type ShadowedPopup } from './compositor.js';
import { placeMenus, placePopup } from './menus.js';
import { NativeSpace, NOWHERE, nativeSpace } from './space.js';

/** An app that takes longer has no menu to offer. */
const MENU_PATIENCE_MS = 1000;

interface Part {
  id: string;
  bounds: Rect;
}

/** The outermost elements that are drawn in popups. A page's own menus are in none. */
function popupParts(element: Element): Part[] {
  const { id, bounds, popup, flow, children } = element;
  if (flow || isOffscreen(element)) return [];
  return popup && bounds ? [{ id, bounds }] : children.flatMap(popupParts);
}

async function popupsOf(compositor: Reopening<Compositor>): Promise<ShadowedPopup[]> {
  return (await compositor.get()).popups?.() ?? [];
}

/** AT-SPI for apps that do not know where their windows are. */
export class WaylandAccessibility extends LinuxAccessibility {
  /** What the last read of the active window found in popups. Qt lists a menu only there. */
  private lastRead: { frameId: string; parts: Part[] } | undefined;

  constructor(
    session: Session,
    private readonly compositor: Reopening<Compositor>,
    /** The windows with which the caller is about to pair the trees. A newer list would let one through unpaired. */
    private readonly listed: () => readonly SystemWindow[],
  ) {
    super(session, {
      accessibilityBusAddress: async () => '',
      popups: async () => (await popupsOf(compositor)).map((popup) => ({ ...popup, bounds: popup.surface })),
    });
  }

  /** GNOME Shell serves a tree too, with the dialogs in which the person gives their consent. */
  override async apps(): Promise<AccessibleApp[]> {
    return (await super.apps()).filter(({ pid }) => !names(pid).includes('gnome-shell'));
  }

  /** An app calls a window showing well before it has drawn it, and only then does the compositor show it. */
  override async windows(target: AccessibleApp): Promise<{ name: string; windows: AccessibleWindow[] }> {
    const frames = this.listed();
    const [{ name, windows }, { refusal, frameIdOf }] = await Promise.all([
      super.windows(target),
      this.compositor.get(),
    ]);
    const spare = frames.some(({ pid, title }) => pid === target.pid && !windows.some((it) => it.title === title));
    const isMapped = ({ popup, title }: AccessibleWindow): boolean =>
      !!refusal || popup || title === '' || spare || frames.some((frame) => frame.title === title);
    const described = windows.map((it) => {
      const own = frameIdOf?.(target, it);
      const frameId = frames.find(({ id }) => id === own)?.id;
      return { ...it, frameId, showing: it.showing && isMapped(it), unplaced: true };
    });
    return { name, windows: described };
  }

  /** Where keys cannot type everything, an insertion stands in for them: it replaces the selection and moves the caret. */
  override async insertText(address: WindowAddress, elementId: string, text: string): Promise<boolean> {
    if (!(await this.compositor.get()).cannotType) return super.insertText(address, elementId, text);
    const app = await this.connect(address.app);
    const ref = app.refOf(elementId);
    const [start = 0, end = 0] = (await app.call(ref, GET_SELECTION, 0)) ?? [];
    if (start >= 0 && start < end) await app.call(ref, DELETE_TEXT, start, end);
    return insertBeforeCaret(app, ref, text);
  }

  /** The open menus of a window, for a compositor that does not tell of them. */
  menusOf(frame: SystemWindow): Promise<Popup[]> {
    const search = async (): Promise<Popup[]> => {
      const apps = (await this.apps()).filter(({ pid }) => pid === frame.pid);
      const parts = await Promise.all(apps.map((app) => this.menusOfApp(app, frame)));
      return parts.flat().map((part) => ({ ...part, pid: frame.pid }));
    };
    return Deadline.none()
      .within(MENU_PATIENCE_MS)
      .race(search(), () => [])
      .catch(() => []);
  }

  protected override async afterWalk(app: App, address: WindowAddress, space: Space, root: Element): Promise<void> {
    const origin = space instanceof NativeSpace && app.toolkit.misplacesMenus && space.toScreen([0, 0, 0, 0]);
    if (origin && (!address.frame || popupParts(root).length > 0)) {
      const popups = (await popupsOf(this.compositor)).map(({ bounds }) => bounds);
      const shadowOf = async ({ id }: Element): Promise<number> =>
        (await app.call(app.refOf(id), GET_EXTENTS, ATSPI_COORD_TYPE_WINDOW))?.[0] ?? 0;
      if (address.frame) await placeMenus(root, { origin, popups, shadowOf });
      else placePopup(root, popups);
    }
    if (address.frame?.active) this.lastRead = { frameId: address.frame.id, parts: popupParts(root) };
  }

  /** A menu counts from the same corner as the window that it hangs on. */
  protected override async spaceOf(app: App, address: WindowAddress): Promise<Space> {
    const { frame, window } = address.frame ? address : await this.ownerOf(address);
    if (frame?.unplaced) return NOWHERE;
    if (frame && parseWindowId(frame.id).x11) return super.spaceOf(app, address);
    if (!frame || !window.bounds) return NOWHERE;
    return nativeSpace(app, app.refOf(window.id), window.bounds, frame.content);
  }

  private async ownerOf(popup: WindowAddress): Promise<WindowAddress> {
    const { windows } = await this.windows(popup.app);
    const own = this.listed().filter(({ pid, minimized }) => pid === popup.app.pid && !minimized);
    const frame = own.find(({ active }) => active) ?? own[0];
    const others = windows.filter(({ id, showing, popup: isPopup }) => id !== popup.window.id && showing && !isPopup);
    const titled = others.filter(({ title }) => title === frame?.title);
    const [window] = [titled, others].flatMap((list) => (list.length > 1 ? list.filter(({ active }) => active) : list));
    // A window with a title is no menu: the compositor has not shown it yet.
    const hangs = popup.window.popup || popup.window.title === '';
    return window && hangs ? { app: popup.app, window, frame } : popup;
  }

  private async menusOfApp(target: AccessibleApp, frame: SystemWindow): Promise<Part[]> {
    const [app, { windows }] = await Promise.all([this.connect(target), this.windows(target)]);
    const listed = windows.map(async (window) => {
      if (!window.popup || !window.showing || !window.bounds) return [];
      const { x, y, width, height } = window.bounds;
      const space = await this.spaceOf(app, { app: target, window });
      const known = !(space instanceof NativeSpace && app.toolkit.misplacesMenus);
      return [{ id: window.id, bounds: (known && space.toScreen([x, y, width, height])) || NO_PLACE }];
    });
    const read = (this.lastRead?.frameId === frame.id ? this.lastRead.parts : []).map(async (part) =>
      has((await app.call(app.refOf(part.id), GET_STATE)) ?? [], STATE.SHOWING) ? [part] : [],
    );
    return (await Promise.all([...listed, ...read])).flat();
  }
}
