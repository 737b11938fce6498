import type { App } from './app.js';
import {
  ATSPI_Collection_SORT_ORDER_CANONICAL,
  CACHE_PATH,
  CHILD_COUNT,
  GET_CHILD,
  GET_CHILDREN,
  GET_ITEMS,
  GET_MATCHES,
  GET_ROLE,
  GET_STATE,
  GET_TREE,
  matchRule,
  NAME,
  PARENT,
  PROPERTIES,
  type Ref,
  STATE,
  type StateSet,
} from './protocol.js';
import { NATIVE_ROLES, type NativeRole, nativeRole } from './roles.js';

export interface Info {
  name: string;
  /** Undefined if it has not been asked for. */
  description?: string;
  childCount: number;
}

interface Known {
  info?: Info;
  role?: Soon<number | undefined>;
  states?: StateSet;
  /** Known to be neither showing nor editable. */
  dormant?: boolean;
  parent?: Ref;
  /** What a bulk reply had under this element, which may be incomplete. */
  children: Ref[];
}

/** A page that takes longer to search is too big to dump in one call. */
const LONGEST_SEARCH_MS = 400;

/** Roles of which a read shows no state. */
const STATELESS: ReadonlySet<NativeRole> = new Set([
  'static',
  'panel',
  'paragraph',
  'heading',
  'list',
  'label',
  'image',
]);
const PLAINLY_SHOWING: StateSet = [(1 << STATE.SHOWING) | (1 << STATE.ENABLED), 0];

export type Soon<T> = T | Promise<T>;

/** The basic facts about elements during one read: from a bulk reply of this read if it has them, else from the app. */
export class Facts {
  private readonly known = new Map<string, Known>();
  /** Set once `known` holds all that is showing, and nothing else. */
  private onlyShowing: Ref[] | undefined;

  constructor(private readonly app: App) {}

  role(ref: Ref): Soon<number | undefined> {
    const entry = this.entry(ref);
    entry.role ??= this.app.call(ref, GET_ROLE);
    return entry.role;
  }

  knowRole(ref: Ref, role: NativeRole): void {
    this.entry(ref).role ??= NATIVE_ROLES.indexOf(role);
  }

  states(ref: Ref): Soon<StateSet | undefined> {
    return this.known.get(this.app.idOf(ref))?.states ?? this.app.call(ref, GET_STATE);
  }

  parent(ref: Ref): Soon<Ref | undefined> {
    return this.known.get(this.app.idOf(ref))?.parent ?? this.app.call(ref, PARENT);
  }

  /** All that is showing under a browser's window, parents first. */
  showing(window: Ref): Soon<Ref[] | undefined> {
    return this.onlyShowing ?? this.search(window, [STATE.SHOWING], [], true);
  }

  knownShowingChildren(ref: Ref): Ref[] | undefined {
    return this.onlyShowing && this.entry(ref).children;
  }

  isDormant(ref: Ref): boolean {
    return this.known.get(this.app.idOf(ref))?.dormant === true;
  }

  info(ref: Ref): Soon<Info> {
    return this.known.get(this.app.idOf(ref))?.info ?? this.askInfo(ref);
  }

  /** Only for a `count` that is known to be small: asked for all its cells, a spreadsheet hangs. */
  async children(ref: Ref, count: number): Promise<Ref[]> {
    const refs = this.knownChildren(ref, count) ?? (await this.app.call(ref, GET_CHILDREN)) ?? [];
    // The ATK bridge gives an embedded view only to one who asks by index.
    if (refs.length > 0 || count !== 1) return refs;
    const only = await this.app.call(ref, GET_CHILD, 0);
    return only ? [only] : [];
  }

  /** Bulk replies miss elements and give wrong indices, so their children count only if they fill every place. */
  knownChildren(ref: Ref, count: number): Ref[] | undefined {
    const children = this.known.get(this.app.idOf(ref))?.children;
    if (children?.length !== count) return undefined;
    for (let at = 0; at < count; at++) if (!children[at]) return undefined;
    return children;
  }

  /**
   * Fetches the app's cache where that is cheaper than a walk. The ATK bridge dumps every widget that the app has, so
   * it is asked only once a walk has shown the app to be small.
   */
  async prefetchItems(all: boolean): Promise<void> {
    const { app } = this;
    const { onScreen, items: lastItems = 0, wide } = app.sizes;
    const small = onScreen !== undefined && !wide && (all || lastItems <= onScreen * app.toolkit.itemsPerVisit);
    if (app.toolkit.items === 'never' || (app.toolkit.items === 'when small' && !small)) return;
    const items = (await app.call([app.busName, CACHE_PATH], GET_ITEMS)) ?? [];
    app.sizes.items = items.length;
    const doubtful = new Set<Known>();
    for (const [self, , parent, index, childCount, , name, role, description, states] of items) {
      // A count of -1 means that the element makes its children on demand.
      Object.assign(this.entry(self), {
        role,
        states,
        info: childCount < 0 ? undefined : { name, description, childCount },
      });
      const owner = this.entry(parent);
      if (index < 0 || index >= items.length || owner.children[index]) doubtful.add(owner);
      else owner.children[index] = self;
    }
    for (const owner of doubtful) owner.children = [];
  }

  /** Fetches what a browser's window shows in two round trips, where a walk would take several for each level. */
  async prefetchShowing(window: Ref): Promise<void> {
    const { app } = this;
    const refs = await this.showing(window);
    if (!refs) return;
    await Promise.all(
      refs.map(async (ref) => {
        const entry = this.entry(ref);
        const [role, { Name: name = '', Description: description, ChildCount: childCount = 0, Parent: parent } = {}] =
          await Promise.all([app.call(ref, GET_ROLE), app.call(ref, PROPERTIES)]);
        Object.assign(entry, { role, parent, info: { name, description, childCount } });
        // Replies come in the order of the calls, which is that of the tree.
        if (parent) this.entry(parent).children.push(ref);
        entry.states =
          role !== undefined && STATELESS.has(nativeRole(role)) ? PLAINLY_SHOWING : await app.call(ref, GET_STATE);
      }),
    );
    this.onlyShowing = refs;
  }

  /** Fetches a whole web page in a few calls. A browser's cache lacks pages that were loaded after it was first used. */
  async prefetchPage(document: Ref): Promise<void> {
    const { app } = this;
    const started = performance.now();
    const awake = await this.search(document, [STATE.SHOWING, STATE.EDITABLE, STATE.FOCUSED], [], true);
    if (!awake || performance.now() - started > LONGEST_SEARCH_MS) return;
    const roles = app.toolkit.commonRoles.map((role) => NATIVE_ROLES.indexOf(role));
    const [tree = [], ...byRole] = await Promise.all([
      app.call(document, GET_TREE, matchRule([], []), ['Name', 'ChildCount', 'Parent']),
      ...roles.map((role) => this.search(document, [], [role], true)),
    ]);
    for (const [self, { Name: name = '', ChildCount: childCount = 0, Parent: parent }] of tree) {
      Object.assign(this.entry(self), { info: { name, childCount }, dormant: true });
      if (parent) this.entry(parent).children.push(self);
    }
    for (const ref of awake) this.entry(ref).dormant = false;
    for (const [at, refs] of byRole.entries()) for (const ref of refs ?? []) this.entry(ref).role = roles[at];
  }

  /** The children of `ref`, or with `deep` all its descendants, that have any of `states` and any of `roles`. */
  search(ref: Ref, states: number[], roles: number[], deep: boolean): Promise<Ref[] | undefined> {
    // The bridge's time grows with the square of the number of matches.
    const most = roles.length > 0 ? 10_000 : 0;
    return this.app.call(ref, GET_MATCHES, matchRule(states, roles), ATSPI_Collection_SORT_ORDER_CANONICAL, most, deep);
  }

  private entry(ref: Ref): Known {
    const id = this.app.idOf(ref);
    let entry = this.known.get(id);
    if (!entry) {
      entry = { children: [] };
      this.known.set(id, entry);
    }
    return entry;
  }

  private async askInfo(ref: Ref): Promise<Info> {
    const { app } = this;
    if (app.toolkit.getAll) {
      const {
        Name: name = '',
        Description: description = '',
        ChildCount: childCount = 0,
      } = (await app.call(ref, PROPERTIES)) ?? {};
      return { name, description, childCount };
    }
    const [name = '', childCount = 0] = await Promise.all([app.call(ref, NAME), app.call(ref, CHILD_COUNT)]);
    return { name, childCount };
  }
}
