import type { Deadline } from '../../../deadline.js';
import type { Element } from '../../../tree/element.js';
import type { Rect } from '../../../tree/geometry.js';
import type { Role } from '../../../tree/roles.js';
import type { ReadRequest } from '../../ports.js';
import type { App } from './app.js';
import type { Facts } from './facts.js';
import type { Ref, StateSet } from './protocol.js';
import type { NativeRole } from './roles.js';
import type { Space } from './space.js';

/** What an element inherits from those around it. */
export interface Place {
  space: Space;
  /** The part of the screen in which it can be seen. Undefined for a popup, which can be anywhere. */
  clip: Rect | undefined;
  parent: Element | undefined;
  offscreen: boolean;
  /** It is in a closed list, and off screen whatever it says. */
  shut: boolean;
  /** Its parent is the root of a view that another process serves. */
  atSeam: boolean;
  disabled: boolean;
  /** The native role of the document that it is in. */
  document: NativeRole | undefined;
  depth: number;
}

/** An element whose basic facts are known, and whose content and children are still to be read. */
export interface Subject {
  ref: Ref;
  element: Element;
  role: Role;
  native: NativeRole;
  states: StateSet;
  childCount: number;
  place: Place;
  /** The place of its children. */
  inside: Place;
}

/** One read of one window, as the readers of content, children and tables see it. */
export interface Walk {
  readonly app: App;
  readonly facts: Facts;
  readonly request: ReadRequest;
  readonly deadline: Deadline;
  /** Off-screen elements that were left out. */
  hidden: number;
  /** A limit was reached. */
  cut: boolean;
  /** The most children that any container had, other than one that makes them on demand. */
  widest: number;
  /** A browser has not built all of a page's tree yet. */
  unbuilt: boolean;
  /** Whether the read may go on. Throws if it was cancelled. */
  proceed(): boolean;
  hasSeen(ref: Ref): boolean;
  /** The element with all under it; undefined if it is left out or has gone. */
  visit(ref: Ref, place: Place): Promise<Element | undefined>;
}

export function present<T>(items: readonly (T | undefined)[]): T[] {
  return items.filter((item) => item !== undefined);
}

export function sequence(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);
}
