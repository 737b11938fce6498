import type { Element } from '../../../tree/element.js';
import { overlaps } from '../../../tree/geometry.js';
import { kindOf, type Role } from '../../../tree/roles.js';
import { GET_RANGE_EXTENTS, GET_TEXT } from './protocol.js';
import { present, type Subject, type Walk } from './visit.js';

/** What stands for each child in a container's text. */
export const OBJECT = '\ufffc';

/** Firefox puts a zero-width space behind each character that takes two UTF-16 units, so that its offsets agree. */
export function unpadded(text: string): string {
  return text.replace(/(?<=[\ud800-\udbff][\udc00-\udfff])\ufeff/g, '');
}

const TEXTLESS: ReadonlySet<Role> = new Set([
  'window',
  'img',
  'separator',
  'scrollbar',
  'progressbar',
  'meter',
  'table',
  'row',
  'tablist',
  'toolbar',
]);

/** Whether an element's own text has to be woven in between its children. */
export function isHypertext({ app }: Walk, { role, element, childCount, inside }: Subject): boolean {
  const { hypertext } = app.toolkit;
  if (hypertext === 'never' || (hypertext === 'in documents' && !element.flow)) return false;
  if (role === 'textbox') return childCount > 0 && inside.document !== undefined;
  const kind = kindOf(role);
  if (kind === 'field' || TEXTLESS.has(role)) return false;
  const named = childCount === 0 && element.name !== '';
  return !(named && (kind === 'control' || (inside.offscreen && kind === 'content' && role !== 'text')));
}

export function fetchHypertext({ app }: Walk, { ref }: Subject): Promise<string | undefined> {
  return app.call(ref, GET_TEXT, 0, app.toolkit.endOfText);
}

/** The children with a text element for each run around them. `children` has a hole for each one that is left out. */
export async function weave(
  walk: Walk,
  subject: Subject,
  text: string,
  children: (Element | undefined)[],
): Promise<Element[]> {
  const { ref, element, childCount, inside } = subject;
  let runs = text.split(OBJECT);
  // Where the marks do not match the children, no child's place is known.
  if (runs.length !== childCount + 1) runs = [runs.join(' ')];
  const alone = runs.length === 1;

  async function toElement(run: string, index: number, start: number, end: number): Promise<Element | undefined> {
    const text: Element = {
      id: `${element.id}#${index}`,
      role: 'text',
      nativeRole: 'static',
      name: unpadded(run),
      states: [],
      children: [],
    };
    if (element.flow) text.flow = true;
    let offscreen = inside.offscreen;
    if (!offscreen && run.trim() !== '') {
      const extents = alone ? undefined : await walk.app.call(ref, GET_RANGE_EXTENTS, start, end, inside.space.type);
      const bounds = inside.space.toScreen(extents);
      if (!alone && element.flow && walk.app.toolkit.lazyGeometry && !walk.app.askedForRuns) {
        walk.app.askedForRuns = true;
        walk.unbuilt ||= !bounds?.width;
      }
      offscreen = !!bounds?.width && !!inside.clip && !overlaps(bounds, inside.clip);
      if (!offscreen) text.bounds = bounds?.width ? bounds : element.bounds;
    }
    if (!offscreen) return text;
    if (walk.request.all) return { ...text, states: ['offscreen'] };
    walk.hidden++;
    return undefined;
  }

  const woven: (Element | undefined | Promise<Element | undefined>)[] = [];
  let offset = 0;
  for (const [index, run] of runs.entries()) {
    // AT-SPI counts code points.
    const end = alone ? 0 : offset + [...run].length;
    if (run !== '') woven.push(toElement(run, index, offset, end));
    offset = end + 1;
    if (!alone) woven.push(children[index]);
  }
  // A label is named after its text and its field's value together.
  if (subject.native === 'label' && text !== '') element.name = '';
  return present(await Promise.all(alone ? woven.concat(children) : woven));
}
