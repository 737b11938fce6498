import { type Element, isOffscreen } from './element.js';
import { onSameLine, type Rect, union } from './geometry.js';

function isInline(element: Element): boolean {
  return (element.role === 'text' || element.role === 'link') && element.children.every(isInline);
}

function inlineText(element: Element): string {
  return element.children.length > 0 ? element.children.map(inlineText).join('') : element.name;
}

function linksIn(element: Element): Element[] {
  return element.role === 'link' ? [element] : element.children.flatMap(linksIn);
}

/** Whether two runs stand side by side with a gap that no space character accounts for. */
function apart(before: Rect | undefined, after: Rect | undefined): boolean {
  return !!before && !!after && onSameLine(before, after) && after.x - (before.x + before.width) > 2;
}

/** One text element for a stretch of runs. Its links stay, as its children. */
function join(runs: Element[]): Element[] {
  const first = runs.find((run) => run.role === 'text' && inlineText(run).trim() !== '');
  if (!first) return runs.flatMap(linksIn);
  if (runs.length === 1 && first.children.length === 0) return runs;
  let name = '';
  let bounds: Rect | undefined;
  let previous: Rect | undefined;
  for (const run of runs) {
    const text = inlineText(run);
    if (apart(previous, run.bounds) && /\S$/.test(name) && /^\S/.test(text)) name += ' ';
    name += text;
    bounds = union(bounds, run.bounds);
    previous = run.bounds;
  }
  const states = runs.every(isOffscreen) ? first.states : [];
  return [{ ...first, name, bounds, states, children: runs.flatMap(linksIn) }];
}

/** Joins the runs into which markup splits a sentence. `children` are those of one block of a document. */
export function joinSentences(children: Element[]): Element[] {
  const joined: Element[] = [];
  let runs: Element[] = [];
  for (const child of children) {
    if (isInline(child)) {
      runs.push(child);
      continue;
    }
    if (runs.length > 0) joined.push(...join(runs));
    joined.push(child);
    runs = [];
  }
  return runs.length > 0 ? joined.concat(join(runs)) : joined;
}
