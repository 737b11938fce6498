import type { Element } from './element.js';
import { ROW_ROLES } from './roles.js';

/** A 53-bit digest: short on disk, and free of screen text. */
function digest(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 15;
  }
  return (high >>> 11).toString(36) + (low >>> 0).toString(36).padStart(7, '0');
}

function firstText(element: Element): string {
  if (element.name) return element.name;
  for (const child of element.children) {
    const text = firstText(child);
    if (text) return text;
  }
  return '';
}

/**
 * What makes each element itself, parents first. Lists reuse a row's element for other content, so a row and all that
 * it holds are tied to the row's first text: a recycled row, and the Delete button in it, are other elements.
 */
export function identities(root: Element): Map<Element, string> {
  const found = new Map<Element, string>();
  function visit(element: Element, content: string, inSheet: boolean): void {
    const own = ROW_ROLES.has(element.role) && !inSheet ? firstText(element) : content;
    found.set(element, digest(`${element.id}\n${element.role}\n${own}`));
    for (const child of element.children) visit(child, own, inSheet || element.grid?.sheet === true);
  }
  visit(root, '', false);
  return found;
}
