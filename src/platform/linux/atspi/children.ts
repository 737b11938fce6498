import type { Element } from '../../../tree/element.js';
import { TABLE_ROLES } from '../../../tree/roles.js';
import { fetchHypertext, isHypertext, weave } from './hypertext.js';
import { childrenInView, visitChildAt } from './long-lists.js';
import { has, STATE } from './protocol.js';
import { readTable } from './tables.js';
import { present, type Subject, sequence, type Walk } from './visit.js';

/** A container with more children is searched for the ones in view. */
export const MANY_CHILDREN = 256;
/** A browser can filter this many itself in a few milliseconds. */
export const MANY_ON_A_PAGE = 2000;
const WORTH_A_SEARCH = 12;
/** The most children of one container that a read of everything takes. */
export const MOST_CHILDREN = 10_000;

/** The children by index, with a hole for each one that is left out. */
type Slots = (Element | undefined)[];

async function visitAll(walk: Walk, subject: Subject): Promise<Slots> {
  const { app, facts, request } = walk;
  const { ref, childCount, inside } = subject;
  const filter = app.toolkit.browser && !request.all;
  const known = filter ? facts.knownShowingChildren(ref) : undefined;
  if (known) walk.hidden += Math.max(0, childCount - known.length);
  // Only the weaving of text needs each child's place among those that are not showing.
  if (known && (known.length === 0 || !isHypertext(walk, subject)))
    return Promise.all(known.map((child) => walk.visit(child, inside)));
  const search =
    filter && !known && childCount > WORTH_A_SEARCH ? facts.search(ref, [STATE.SHOWING], [], false) : undefined;
  const [refs, showing = known] = await Promise.all([facts.children(ref, childCount), search]);
  if (!showing) return Promise.all(refs.map((child) => walk.visit(child, inside)));
  const wanted = new Set(showing.map(([, path]) => path));
  if (!known) walk.hidden += Math.max(0, refs.length - showing.length);
  return Promise.all(refs.map((child) => (wanted.has(child[1]) ? walk.visit(child, inside) : undefined)));
}

async function visitMany(walk: Walk, subject: Subject): Promise<Slots> {
  const { ref, element, childCount, inside } = subject;
  const { all } = walk.request;
  const inView = inside.offscreen ? [] : await childrenInView(walk, subject);
  const indices = new Set(all ? [...sequence(0, Math.min(childCount, MOST_CHILDREN) - 1), ...inView] : inView);
  if (all) walk.cut ||= indices.size < childCount;
  else walk.hidden += childCount - indices.size;
  const rows = TABLE_ROLES.has(subject.role);
  if (rows) element.grid ??= { rows: childCount, columns: 1 };
  const known = walk.facts.knownChildren(ref, childCount);
  const slots: Slots = [];
  await Promise.all(
    [...indices].map(async (index) => {
      const knownRef = known?.[index];
      const child = await (knownRef ? walk.visit(knownRef, inside) : visitChildAt(walk, subject, index));
      if (child && rows) child.row = index;
      slots[index] = child;
    }),
  );
  return slots;
}

function visitChildren(walk: Walk, subject: Subject): Promise<Slots> | Slots {
  const { childCount, states } = subject;
  if (childCount <= 0) return [];
  if (!has(states, STATE.MANAGES_DESCENDANTS)) walk.widest = Math.max(walk.widest, childCount);
  const many = walk.app.toolkit.browser ? MANY_ON_A_PAGE : MANY_CHILDREN;
  return childCount > many ? visitMany(walk, subject) : visitAll(walk, subject);
}

/** Whether nothing under an element is worth a call. */
function isClosed(walk: Walk, { element, role, native, states, childCount, inside }: Subject): boolean {
  if (native === 'password text' && inside.document) return true;
  if (role === 'scrollbar' || (inside.shut && !walk.request.all)) return true;
  if (walk.request.all || role !== 'menuitem' || !walk.app.toolkit.openMenusAreSelected || element.flow) return false;
  if (has(states, STATE.SELECTED) || native !== 'menu') return false;
  walk.hidden += Math.max(0, childCount);
  return true;
}

/** Reads what an element holds, into its `children`. */
export function readChildren(walk: Walk, subject: Subject): Promise<void> | undefined {
  const empty = subject.childCount <= 0 && !TABLE_ROLES.has(subject.role) && !isHypertext(walk, subject);
  return empty || isClosed(walk, subject) ? undefined : readInside(walk, subject);
}

async function readInside(walk: Walk, subject: Subject): Promise<void> {
  const { element, native } = subject;
  if (TABLE_ROLES.has(subject.role) && (await readTable(walk, subject))) return;
  const page = native === 'document web' && walk.app.toolkit.browser && !subject.place.document;
  if (page && walk.request.all) await walk.facts.prefetchPage(subject.ref);

  if (isHypertext(walk, subject)) {
    const [text = '', slots] = await Promise.all([fetchHypertext(walk, subject), visitChildren(walk, subject)]);
    element.children = await weave(walk, subject, text, slots);
  } else if (subject.childCount > 0) element.children = present(await visitChildren(walk, subject));
}
