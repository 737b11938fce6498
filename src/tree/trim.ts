import { type Element, flatten, withChildren } from './element.js';
import { sliceWhole } from './text.js';

/** Each trim gives the smaller tree and the number of elements that it left out or shortened. */
export interface Trimmed {
  root: Element;
  cut: number;
}

/** Keeps `depth` levels below the root. */
export function trimDepth(root: Element, depth: number): Trimmed {
  let cut = 0;
  function trim(element: Element, left: number): Element {
    if (left > 0)
      return withChildren(
        element,
        element.children.map((child) => trim(child, left - 1)),
      );
    cut += flatten(element.children).length;
    return withChildren(element, []);
  }
  return { root: trim(root, depth), cut };
}

/** Shortens every name and value to `limit` characters. Texts that the platform had already cut count too. */
export function trimText(root: Element, limit: number): Trimmed {
  let cut = 0;
  function trim(element: Element): Element {
    const copy = withChildren(element, element.children.map(trim));
    for (const key of ['name', 'value'] as const) {
      const text = copy[key];
      if (text === undefined || text.length <= limit) continue;
      copy[key] = sliceWhole(text, 0, limit);
      copy.excerpt = element.excerpt ?? { start: 0, total: [...text].length };
    }
    if (copy.excerpt) cut++;
    return copy;
  }
  return { root: trim(root), cut };
}

export interface Page {
  /** One for each root that was given; undefined where nothing of it is on the page. */
  roots: (Element | undefined)[];
  cut: number;
  /** The first element that did not fit. */
  next?: Element;
}

/**
 * The stretch of the reading order that starts at the ref `from` and fits `budget`, under its ancestors. It holds at least one
 * element, so that paging always moves on.
 */
export function page(
  roots: Element[],
  from: number | undefined,
  budget: number,
  costOf: (element: Element, depth: number) => number,
): Page {
  let started = from === undefined;
  let spent = 0;
  let cut = 0;
  let next: Element | undefined;
  function take(element: Element, depth: number): Element[] {
    started ||= element.ref === from;
    const own = started;
    if (own && !next) {
      const cost = costOf(element, depth);
      if (spent > 0 && spent + cost > budget) next = element;
      spent += cost;
    }
    if (next) {
      cut += flatten([element]).length;
      return [];
    }
    const children = element.children.flatMap((child) => take(child, depth + 1));
    return own || children.length > 0 ? [withChildren(element, children)] : [];
  }
  return { roots: roots.map((root) => take(root, 0)[0]), cut, next };
}
