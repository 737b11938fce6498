import type { Rect } from '../../../tree/geometry.js';
import type { WindowAddress } from '../../ports.js';
import { ATSPI_COORD_TYPE_SCREEN, ATSPI_COORD_TYPE_WINDOW, type Extents } from './protocol.js';
import type { Toolkit } from './toolkits.js';

/** GTK 3 puts what is out of view at the lowest 32-bit number. */
const FAR_AWAY = -(2 ** 30);

/** How an app's extents map to the screen's pixels. */
export class Space {
  constructor(
    /** The coordinate type to ask for. */
    readonly type: number,
    private readonly scale = 1,
    private readonly dx = 0,
    private readonly dy = 0,
  ) {}

  /** Compares the window's extents with its real rectangle: toolkits count in scaled units, or from the window. */
  static of({ window: { bounds }, frame }: WindowAddress, toolkit: Toolkit): Space {
    const type = Space.typeFor(toolkit);
    if (!bounds || !frame || bounds.width <= 0) return new Space(type);
    const { content } = frame;
    const ratio = Math.min(content.width / bounds.width, content.height / bounds.height);
    // GTK scales by whole numbers, and its extents are off by its border. Qt scales by any factor, and is exact.
    const fractional = toolkit.fractionalScale && Math.abs(ratio * bounds.height - content.height) <= 2;
    const scale = Math.max(1, fractional ? Math.round(ratio * 20) / 20 : Math.round(ratio));
    if (!toolkit.windowRelative) return new Space(type, scale);
    // GTK 4 counts from inside the border that it draws around the window.
    const border = Math.max(0, (content.width - bounds.width * scale) / 2);
    return new Space(type, scale, content.x + border, content.y + border);
  }

  static typeFor(toolkit: Toolkit): number {
    return toolkit.windowRelative ? ATSPI_COORD_TYPE_WINDOW : ATSPI_COORD_TYPE_SCREEN;
  }

  /** Undefined if the element has no geometry. One that is out of view gets an empty rectangle. */
  toScreen(extents: Extents | undefined): Rect | undefined {
    if (!extents) return undefined;
    const [x, y, width, height] = extents;
    if (x < FAR_AWAY || y < FAR_AWAY) return { x: 0, y: 0, width: 0, height: 0 };
    if (width < 0 || height < 0) return undefined;
    const { scale, dx, dy } = this;
    return {
      x: Math.round(x * scale + dx),
      y: Math.round(y * scale + dy),
      width: Math.round(width * scale),
      height: Math.round(height * scale),
    };
  }

  /** A point of the screen as the arguments of a hit test. */
  fromScreen(x: number, y: number): [x: number, y: number, type: number] {
    return [Math.round((x - this.dx) / this.scale), Math.round((y - this.dy) / this.scale), this.type];
  }

  /**
   * The space of a popover that claims to be at `claimed`, a margin below `anchor`. Its real window is the smallest of
   * `popups` that can hold it with only a margin and a shadow to spare.
   */
  ofPopover(claimed: Rect, anchor: Rect | undefined, popups: Rect[]): Space {
    const MOST_SPARE = 100 * this.scale;
    const spare = ({ width, height }: Rect): number[] => [width - claimed.width, height - claimed.height];
    const fitting = popups.filter((popup) => spare(popup).every((gap) => gap >= 0 && gap <= MOST_SPARE));
    const [real] = fitting.sort((a, b) => a.width + a.height - b.width - b.height);
    if (!real) return this;
    const [across = 0, down = 0] = spare(real);
    const margin = Math.min(down, Math.max(0, claimed.y - (anchor ?? claimed).y));
    const [x, y] = [real.x + across / 2, real.y + (down + margin) / 2];
    return new Space(this.type, this.scale, this.dx + x - claimed.x, this.dy + y - claimed.y);
  }

  /** The space in which `extents`, which should fill `parent`, do so. */
  alignedTo(parent: Rect, extents: Extents): Space {
    return new Space(this.type, this.scale, parent.x - extents[0] * this.scale, parent.y - extents[1] * this.scale);
  }
}
