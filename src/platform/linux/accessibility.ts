import type { Deadline } from '../../deadline.js';
import { CwuError } from '../../errors.js';
import { Reopening } from '../../reopening.js';
import type { Element } from '../../tree/element.js';
import type { CellRange } from '../../tree/range.js';
import { BROWSER_LAG_MS } from '../limits.js';
import type {
  AccessibilityPort,
  AccessibleApp,
  AccessibleWindow,
  Insertion,
  RawTree,
  ReadRequest,
  Subscription,
  WindowAddress,
} from '../ports.js';
import type { App } from './atspi/app.js';
import { cutPart, insertAtCaret, insertBeforeCaret } from './atspi/editing.js';
import { Facts } from './atspi/facts.js';
import {
  ACTION_COUNT,
  DO_ACTION,
  GET_ATTRIBUTES,
  GET_CELL,
  GET_CHILD,
  GET_CHILDREN,
  GET_EXTENTS,
  GET_KEY_BINDING,
  GRAB_FOCUS,
  has,
  isNull,
  type Ref,
  ROOT_PATH,
  STATE,
} from './atspi/protocol.js';
import { enableAccessibility, Registry } from './atspi/registry.js';
import { reveal, scrollBy, setValue } from './atspi/reveal.js';
import { NATIVE_ROLES, nativeRole } from './atspi/roles.js';
import { Space } from './atspi/space.js';
import { readRange } from './atspi/tables.js';
import { realName } from './atspi/toolkits.js';
import { present } from './atspi/visit.js';
import { WindowWalk } from './atspi/walk.js';
import { procFile } from './processes.js';
import type { Session } from './session.js';
import type { X11Windows } from './windows.js';

const RESTART_CHROMIUM = 'Restart it with ACCESSIBILITY_ENABLED=1 set, or with --force-renderer-accessibility.';
/** Ways to get a tree, by what the process has loaded. */
const ADVICE: readonly [RegExp, string][] = [
  [
    /\/(?:resources|chrome_100_percent)\.pak$/m,
    `Chromium and Electron decide on accessibility when they start. ${RESTART_CHROMIUM}`,
  ],
  [/\/libQt\dGui/, 'Restart it with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 set.'],
  [
    /\/libjvm\.so/,
    'Java needs its ATK wrapper (on Debian, libatk-wrapper-java-jni), turned on in accessibility.properties.',
  ],
  [/\/libgtk-/, 'Restart it without NO_AT_BRIDGE or GTK_A11Y set, on the same session bus as cwu.'],
];

async function describeWindow(app: App, ref: Ref): Promise<AccessibleWindow | undefined> {
  const facts = new Facts(app);
  const id = app.idOf(ref);
  const type = Space.typeFor(app.toolkit);
  const [role, states, { name }, extents] = await Promise.all([
    facts.role(ref),
    facts.states(ref),
    facts.info(ref),
    app.call(ref, GET_EXTENTS, type),
    // Chromium takes this question as the sign of a screen reader, and only then builds its tree.
    app.toolkit.browser && app.call(ref, GET_ATTRIBUTES),
  ]);
  if (role === undefined || !states) return undefined;
  const native = nativeRole(role);
  return {
    id,
    title: app.toolkit.placeholderNames ? realName(name, native) : name,
    bounds: new Space(type).toScreen(extents),
    showing: has(states, STATE.SHOWING),
    active: has(states, STATE.ACTIVE),
    modal: has(states, STATE.MODAL),
    popup: ['window', 'menu', 'popup menu', 'tool tip'].includes(native),
  };
}

function closed(): CwuError {
  return new CwuError('app_gone', 'The window closed while it was read.');
}

/** The accessibility port over AT-SPI. */
export class LinuxAccessibility implements AccessibilityPort {
  readonly nativeRoles = NATIVE_ROLES;
  private readonly registry: Reopening<Registry>;

  constructor(
    private readonly session: Session,
    private readonly display: Pick<X11Windows, 'accessibilityBusAddress' | 'popups'>,
  ) {
    this.registry = new Reopening(
      () => Registry.open(session, () => display.accessibilityBusAddress()),
      (registry) => registry,
    );
  }

  async apps(): Promise<AccessibleApp[]> {
    return (await this.registry.get()).apps();
  }

  async windows(target: AccessibleApp): Promise<{ name: string; windows: AccessibleWindow[] }> {
    const app = await this.connect(target);
    const root: Ref = [app.busName, ROOT_PATH];
    const [refs = []] = await Promise.all([
      app.call(root, GET_CHILDREN),
      app.toolkit.browser && app.call(root, GET_ATTRIBUTES),
    ]);
    const windows = await Promise.all(refs.filter((ref) => !isNull(ref)).map((ref) => describeWindow(app, ref)));
    return { name: app.name, windows: present(windows) };
  }

  async read(address: WindowAddress, request: ReadRequest, deadline: Deadline): Promise<RawTree> {
    const app = await this.connect(address.app);
    const space = await this.spaceOf(app, address);
    const walk = new WindowWalk(app, address, space, request, deadline, this.display);
    const root = await walk.visitWindow(app.refOf(address.window.id));
    if (!root) throw closed();
    await this.afterWalk?.(app, address, space, root);
    const unbuilt = walk.unbuilt || (app.toolkit.browser && address.frame !== undefined && root.children.length === 0);
    const pending = unbuilt
      ? 'the browser has not built the tree of its page, which Chromium does only while some of the window is uncovered'
      : undefined;
    return {
      root,
      hidden: walk.hidden,
      cut: walk.cut,
      pending,
      lagMs: app.toolkit.browser ? BROWSER_LAG_MS : undefined,
      hoverMs: app.toolkit.hoverMs,
    };
  }

  async readRange(address: WindowAddress, tableId: string, range: CellRange, deadline: Deadline): Promise<RawTree> {
    const app = await this.connect(address.app);
    const space = await this.spaceOf(app, address);
    const walk = new WindowWalk(app, address, space, { all: true, full: true }, deadline, this.display);
    const table = await walk.examineInPlace(app.refOf(tableId));
    if (!table) throw closed();
    await readRange(walk, table, range);
    return { root: table.element, hidden: 0, cut: walk.cut };
  }

  async canPress(address: WindowAddress, elementId: string): Promise<boolean> {
    const app = await this.connect(address.app);
    return ((await app.call(app.refOf(elementId), ACTION_COUNT)) ?? 0) > 0;
  }

  async press(address: WindowAddress, elementId: string): Promise<void> {
    const app = await this.connect(address.app);
    await app.call(app.refOf(elementId), DO_ACTION, 0);
  }

  async shortcutsOf(address: WindowAddress, elementId: string): Promise<string | undefined> {
    const app = await this.connect(address.app);
    if (!app.toolkit.tellsShortcuts) return undefined;
    return elementId.includes('#') ? '' : ((await app.call(app.refOf(elementId), GET_KEY_BINDING, 0)) ?? '');
  }

  async canInsert(address: WindowAddress, into: 'editor' | 'line'): Promise<Insertion> {
    const { insertUnit, insertsInLines } = (await this.connect(address.app)).toolkit;
    return insertUnit !== undefined && (into === 'editor' || insertsInLines) ? 'faster' : 'none';
  }

  async insertText(address: WindowAddress, elementId: string, text: string): Promise<boolean> {
    const app = await this.connect(address.app);
    return (app.toolkit.leavesCaret ? insertBeforeCaret : insertAtCaret)(app, app.refOf(elementId), text);
  }

  async cutText(address: WindowAddress, elementId: string, before: string, part: string): Promise<boolean> {
    const app = await this.connect(address.app);
    return cutPart(app, app.refOf(elementId), before, part);
  }

  async reveal(address: WindowAddress, elementId: string, row?: number, column?: number): Promise<boolean> {
    const app = await this.connect(address.app);
    // A run of text, or a cell of a sheet, has an id made from its container's.
    const ref = app.refOf(elementId.replace(/#.*/, ''));
    if (row === undefined) return reveal(app, ref);
    const cell = (await app.call(ref, GET_CELL, row, column ?? 0)) ?? (await app.call(ref, GET_CHILD, row));
    if (!cell || isNull(cell)) return false;
    return column === undefined ? reveal(app, cell) : (await app.call(cell, GRAB_FOCUS)) === true;
  }

  async scrollBy(address: WindowAddress, listId: string, pixels: number): Promise<boolean> {
    const app = await this.connect(address.app);
    return scrollBy(app, app.refOf(listId), pixels);
  }

  async canChoose(address: WindowAddress): Promise<boolean> {
    return (await this.connect(address.app)).toolkit.choosesByAction;
  }

  async setNumber(address: WindowAddress, elementId: string, value: number): Promise<boolean> {
    const app = await this.connect(address.app);
    return setValue(app, app.refOf(elementId), value);
  }

  wake(): Promise<boolean> {
    return enableAccessibility(this.session);
  }

  explainMissingTree(pid: number | null): string {
    const loaded = pid === null ? '' : procFile(pid, 'maps');
    return (
      ADVICE.find(([sign]) => sign.test(loaded))?.[1] ?? 'It draws its own pixels, with no toolkit that describes them.'
    );
  }

  async subscribe(listener: () => void): Promise<Subscription> {
    return (await this.registry.get()).subscribe(listener);
  }

  close(): void {
    this.registry.close();
  }

  /** May correct a tree in place. */
  protected afterWalk?(app: App, address: WindowAddress, space: Space, root: Element): Promise<void>;

  protected async spaceOf(app: App, address: WindowAddress): Promise<Space> {
    return Space.of(address, app.toolkit);
  }

  protected async connect(target: AccessibleApp): Promise<App> {
    return (await this.registry.get()).connect(target);
  }
}
