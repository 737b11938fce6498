import type { Element } from '../../../tree/element.js';
import { isNull, type Ref } from './protocol.js';
import type { Subject, Walk } from './visit.js';

const FARTHEST_ANCESTOR = 100;

/**
 * Adds what a browser shows under parents that it does not, such as a fixed banner inside the footer. Each goes to its
 * nearest ancestor that was read.
 */
export async function adoptStrays(walk: Walk, window: Ref, read: ReadonlyMap<string, Subject>): Promise<void> {
  const { app, facts } = walk;
  const strays = ((await facts.showing(window)) ?? []).filter((ref) => !walk.hasSeen(ref));
  const ids = new Set(strays.map((ref) => app.idOf(ref)));

  async function visit(stray: Ref): Promise<[Subject, Element] | undefined> {
    let ancestor = await facts.parent(stray);
    if (ancestor && ids.has(app.idOf(ancestor))) return undefined;
    for (let steps = 0; ancestor && !isNull(ancestor) && steps < FARTHEST_ANCESTOR; steps++) {
      const host = read.get(app.idOf(ancestor));
      if (host) {
        const element =
          host.inside.shut || host.native === 'password text' ? undefined : await walk.visit(stray, host.inside);
        return element && [host, element];
      }
      ancestor = await facts.parent(ancestor);
    }
    return undefined;
  }

  for (const found of await Promise.all(strays.map(visit))) {
    if (!found) continue;
    const [{ element: host }, stray] = found;
    // In a block of its own, its text joins no sentence of the page.
    host.children.push({
      id: `${stray.id}#block`,
      role: 'group',
      nativeRole: 'section',
      name: '',
      states: [],
      flow: host.flow,
      children: [stray],
    });
  }
}
