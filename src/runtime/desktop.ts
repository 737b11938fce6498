import { keptDirOf } from '../platform/folders.js';
import { openPlatform, type Use } from '../platform/index.js';
import type { InstalledApp } from '../platform/ports.js';
import type { Environment, Settings } from '../settings.js';
import { storing } from '../state.js';
import { type Shielded, shield } from './permissions/denied-apps.js';
import { RefStore } from './refs.js';
import { sweepUndos } from './undo/store.js';

/** What the operations of one client share: the connections to a desktop, and its refs. Both open on first use. */
export class Desktop {
  /** Windows whose trees were waited for in vain, so that later reads do not wait again. */
  readonly waitedFor = new Set<string>();
  /** Is told how long work is getting on, and with undefined that it has ended. */
  onProgress = (_status: string | undefined): void => {};
  private opened: Shielded | undefined;
  private store: RefStore | undefined;
  private apps: { at: number; list: InstalledApp[] } | undefined;

  constructor(
    private readonly env: Environment,
    readonly settings: Settings,
    private readonly use: Use = 'lasting',
  ) {}

  get platform(): Shielded {
    this.opened ??= shield(openPlatform(this.env, this.use), this.settings.denyApps);
    return this.opened;
  }

  /** The private folder that all cwu processes on this desktop share. */
  get stateDir(): string {
    const { platform } = this;
    return storing(() => platform.stateDir(this.settings.stateDir));
  }

  /** The private folder that outlasts a login, and that all the user's desktops share. */
  get keptDir(): string {
    return this.settings.stateDir ?? keptDirOf(this.env);
  }

  withRefs<T>(use: (refs: RefStore) => T): T {
    // No process stays to do this, so each does it as it first reads.
    if (!this.store) storing(() => sweepUndos(this.stateDir));
    const store = this.store ?? new RefStore(this.stateDir);
    this.store = store;
    return storing(() => use(store));
  }

  async installedApps(): Promise<InstalledApp[]> {
    if (!this.apps || performance.now() - this.apps.at >= this.settings.appCacheTtlMs)
      this.apps = { at: performance.now(), list: await this.platform.apps.installed() };
    return this.apps.list;
  }

  /** Closes the connections. The next use finds the desktop afresh. */
  close(): void {
    this.opened?.close();
    this.opened = undefined;
    this.store = undefined;
  }
}
