import type { Deadline } from '../../../deadline.js';
import { type Element, isOffscreen } from '../../../tree/element.js';
import { hasArea, intersect, overlaps, type Rect } from '../../../tree/geometry.js';
import { isInteractive, kindOf, MENU_ITEM_ROLES, type Role } from '../../../tree/roles.js';
import type { ReadRequest, WindowAddress } from '../../ports.js';
import type { App } from './app.js';
import { MANY_CHILDREN, MANY_ON_A_PAGE, readChildren } from './children.js';
import { readContent } from './content.js';
import { Facts } from './facts.js';
import {
  type Extents,
  GET_EXTENTS,
  has,
  isNull,
  PARENT,
  type Ref,
  ROOT_PATH,
  STATE,
  type StateSet,
} from './protocol.js';
import { isDisabled, type NativeRole, nativeRole, plainRole, roleOf, statesOf } from './roles.js';
import { Space } from './space.js';
import { adoptStrays } from './strays.js';
import { realName, type Toolkit } from './toolkits.js';
import type { Place, Subject, Walk } from './visit.js';

const MOST_ELEMENTS = 100_000;
const DEEPEST = 500;
/** Stands for the states of an off-screen element that has none worth a call. */
const DORMANT: StateSet = [1 << STATE.ENABLED, 0];
const DECORATION: ReadonlySet<Role> = new Set(['img', 'separator', 'scrollbar']);
const CLIPPING: ReadonlySet<NativeRole> = new Set(['scroll pane', 'viewport', 'table', 'tree table', 'document web']);

/** Whether what an element holds is drawn in a window of its own. */
function opensPopup(role: Role): boolean {
  return role === 'menu' || role === 'combobox' || role === 'tooltip' || MENU_ITEM_ROLES.has(role);
}

/** Reads one window. Every element's calls go out as soon as its parent's reply is in, so the app is never idle. */
export class WindowWalk implements Walk {
  readonly facts: Facts;
  private readonly top: Place;
  hidden = 0;
  cut = false;
  widest = 0;
  unbuilt = false;
  private readonly seen = new Set<string>();
  private readonly read = new Map<string, Subject>();

  constructor(
    readonly app: App,
    address: WindowAddress,
    readonly request: ReadRequest,
    readonly deadline: Deadline,
  ) {
    this.facts = new Facts(app);
    const space = Space.of(address, app.toolkit);
    this.top = {
      space,
      clip: undefined,
      parent: undefined,
      offscreen: false,
      shut: false,
      disabled: false,
      document: undefined,
      depth: 0,
    };
  }

  proceed(): boolean {
    this.deadline.throwIfCancelled();
    if (this.seen.size < MOST_ELEMENTS && !this.deadline.expired) return true;
    this.cut = true;
    return false;
  }

  hasSeen(ref: Ref): boolean {
    return this.seen.has(this.app.idOf(ref));
  }

  /** Reads a whole window; undefined if it has gone. */
  async visitWindow(window: Ref): Promise<Element | undefined> {
    const { app, facts, request } = this;
    const { sizes } = app;
    // A browser's search goes through the whole page, which a very long list makes slow.
    const searches = app.toolkit.browser && !request.all;
    if (searches && sizes.wide === false) await facts.prefetchShowing(window);
    else await facts.prefetchItems(request.all);
    const root = await this.visit(window, this.top);
    const wide = this.widest > (app.toolkit.browser ? MANY_ON_A_PAGE : MANY_CHILDREN);
    if (searches && !wide) await adoptStrays(this, window, this.read);
    // A toolkit's cache holds the list even while its window or page is hidden.
    sizes.wide = wide || (!app.toolkit.browser && sizes.wide === true);
    if (!request.all || sizes.onScreen === undefined) sizes.onScreen = this.seen.size;
    return root;
  }

  async visit(ref: Ref, place: Place): Promise<Element | undefined> {
    const subject = await this.examine(ref, place);
    if (!subject) return undefined;
    const { element, native, inside } = subject;
    if (this.app.toolkit.browser) this.read.set(element.id, subject);
    const [content, children] = [readContent(this, subject), readChildren(this, subject)];
    await (content && children ? Promise.all([content, children]) : (content ?? children));
    if (native === 'document web' && !inside.offscreen) this.unbuilt ||= isUnbuilt(subject, this.app.toolkit);
    return element;
  }

  /** Examines an element that is known by its id alone, in the place that its ancestors give it. */
  async examineInPlace(ref: Ref, depth = 0): Promise<Subject | undefined> {
    const parent = depth < DEEPEST ? await this.app.call(ref, PARENT) : undefined;
    const isWindow = !parent || isNull(parent) || parent[1] === ROOT_PATH;
    const place = isWindow ? this.top : (await this.examineInPlace(parent, depth + 1))?.inside;
    return place && this.examine(ref, place);
  }

  /** The basic facts of an element, if it is to be read at all. */
  private async examine(ref: Ref, place: Place): Promise<Subject | undefined> {
    const { app, facts, request } = this;
    const { toolkit } = app;
    const id = app.idOf(ref);
    // Some apps list an element twice, or under itself.
    if (isNull(ref) || this.seen.has(id) || !this.proceed()) return undefined;
    if (place.depth > DEEPEST) {
      this.cut = true;
      return undefined;
    }
    this.seen.add(id);

    let number: number | undefined;
    let states: StateSet | undefined = DORMANT;
    if (facts.isDormant(ref)) number = await facts.role(ref);
    if (number === undefined || isInteractive(plainRole(nativeRole(number)))) states = await facts.states(ref);
    if (!states || has(states, STATE.DEFUNCT)) return undefined;

    let showing = toolkit.marksShowing ? has(states, STATE.SHOWING) : true;
    if (!showing && toolkit.unshownPanels && !place.offscreen && place.parent?.role !== 'menuitem') {
      number = await facts.role(ref);
      showing = number !== undefined && nativeRole(number) === 'panel';
    }
    // Only in a browser can an element be on screen when its parent is not.
    showing &&= !place.shut && (!place.offscreen || toolkit.browser);
    if (!showing && !request.all) return this.leaveOut();

    const askExtents = (): Promise<Extents | undefined> => app.call(ref, GET_EXTENTS, place.space.type);
    // Where every element's extents are needed, they are asked for a round trip sooner.
    const early = showing && toolkit.containersClip ? askExtents().catch(() => undefined) : undefined;
    const [askedRole, askedInfo] = [number ?? facts.role(ref), facts.info(ref)];
    const [roleNumber, info] =
      askedRole instanceof Promise || askedInfo instanceof Promise
        ? await Promise.all([askedRole, askedInfo])
        : [askedRole, askedInfo];
    if (roleNumber === undefined) return undefined;
    const native = nativeRole(roleNumber);
    const role = roleOf(native, place.parent?.role, place.document !== undefined, states);
    const name = toolkit.placeholderNames ? realName(info.name, native) : info.name;
    const blank = name === '' && !this.mayHoldText(native, place) && (role === 'group' || DECORATION.has(role));
    if (blank && (info.childCount === 0 || role === 'scrollbar')) return undefined;
    const measured = showing && (!blank || this.needsBounds(native, info.childCount, place));
    const extents = measured ? await (early ?? askExtents()) : undefined;
    const space = toolkit.shiftedRootPane && extents ? this.realign(native, extents, place) : place.space;
    const bounds = space.toScreen(extents);
    const offscreen = !showing || !this.isInView(bounds, role, info.childCount, place);
    if (offscreen && !request.all) return this.leaveOut();

    const disabled = isDisabled(states) || (toolkit.inheritsDisabled && place.disabled);
    const element: Element = {
      id,
      role,
      nativeRole: native,
      name,
      states: statesOf(states, role, disabled),
      children: [],
    };
    if (offscreen) element.states.push('offscreen');
    else if (bounds && hasArea(bounds)) {
      element.bounds = bounds;
      const visible = place.clip && role !== 'menu' ? intersect(bounds, place.clip) : bounds;
      if (hasArea(visible) && (visible.width < bounds.width || visible.height < bounds.height))
        element.visible = visible;
    }
    if (info.description !== undefined) element.description = info.description;
    const document = role === 'document' ? native : place.document;
    if (document && document !== 'document spreadsheet') element.flow = true;
    if (role === 'tab' && toolkit.pageInTab && !document) element.page = true;

    const clip = this.clipInside(element, native, place);
    const shut =
      place.shut ||
      (toolkit.browser && role === 'combobox' && !has(states, STATE.EXPANDED) && !has(states, STATE.EDITABLE));
    const inside = { space, clip, parent: element, offscreen, shut, disabled, document, depth: place.depth + 1 };
    return { ref, element, role, native, states, childCount: info.childCount, place, inside };
  }

  private mayHoldText(native: NativeRole, { document }: Place): boolean {
    const { hypertext } = this.app.toolkit;
    return (
      hypertext === 'everywhere' || (hypertext === 'in documents' && (document !== undefined || native === 'paragraph'))
    );
  }

  /** Whether the extents of a nameless box are worth a call. Mostly, those of its children say all that matters. */
  private needsBounds(native: NativeRole, childCount: number, { parent }: Place): boolean {
    const { marksShowing, containersClip, shiftedRootPane } = this.app.toolkit;
    if (!parent || CLIPPING.has(native) || childCount > MANY_CHILDREN || containersClip) return true;
    // Where nothing is marked as showing, an empty size is what spares the walk a hidden page.
    return marksShowing ? shiftedRootPane && native !== 'filler' : childCount > 1;
  }

  private leaveOut(): undefined {
    this.hidden++;
    return undefined;
  }

  private isInView(bounds: Rect | undefined, role: Role, childCount: number, { clip, parent }: Place): boolean {
    if (!parent) return true;
    // Without geometry, a container is judged by what it holds.
    if (!bounds) return true;
    // On a web page, content can overflow its box, or be fixed in view while the box scrolls away.
    if (this.app.toolkit.browser && childCount > 0 && !isInteractive(role)) return true;
    if (role === 'document' && this.app.toolkit.browser) return true;
    return clip && role !== 'menu' ? overlaps(bounds, clip) : hasArea(bounds);
  }

  private clipInside({ role, bounds }: Element, native: NativeRole, { clip, parent }: Place): Rect | undefined {
    if (!parent) return bounds;
    if (opensPopup(role)) return role === 'menu' ? bounds : undefined;
    const clips = CLIPPING.has(native) || (this.app.toolkit.containersClip && kindOf(role) !== 'control');
    if (!clips || !bounds) return clip;
    return clip ? intersect(clip, bounds) : bounds;
  }

  /** LibreOffice's root pane fills its GTK parent, and the GTK widgets that it embeds fill theirs. */
  private realign(native: NativeRole, extents: Extents, { space, parent }: Place): Space {
    const box = parent?.bounds;
    if (!box) return space;
    if (native === 'root pane') return space.alignedTo(box, extents);
    const plain = this.top.space.toScreen(extents);
    return plain?.x === box.x && plain.y === box.y && plain.width === box.width ? this.top.space : space;
  }
}

/** Chromium shows a page as an empty box of no size until it has built the tree, and Firefox as one with no geometry. */
function isUnbuilt({ element, childCount, states }: Subject, toolkit: Toolkit): boolean {
  if (childCount === 0) return toolkit.browser && (!element.bounds || has(states, STATE.BUSY));
  const boxes = element.children.filter((child) => !isOffscreen(child) && !child.id.includes('#'));
  return toolkit.lazyGeometry && boxes.length > 0 && boxes.every((child) => !child.bounds);
}
