import { CwuError, messageOf } from '../errors.js';
import { openPlatform } from '../platform/index.js';
import type { Platform } from '../platform/ports.js';
import type { Environment, Settings } from '../settings.js';
import { RefStore } from './refs.js';

/** What the operations of one client share: the connections to a desktop, and its refs. Both open on first use. */
export class Desktop {
  /** Windows whose trees were waited for in vain, so that later reads do not wait again. */
  readonly waitedFor = new Set<string>();
  private opened: Platform | undefined;
  private store: RefStore | undefined;

  constructor(
    private readonly env: Environment,
    readonly settings: Settings,
    private readonly open: (env: Environment) => Platform = openPlatform,
  ) {}

  get platform(): Platform {
    this.opened ??= this.open(this.env);
    return this.opened;
  }

  withRefs<T>(use: (refs: RefStore) => T): T {
    const { platform } = this;
    try {
      this.store ??= new RefStore(platform.stateDir(this.settings.stateDir));
      return use(this.store);
    } catch (cause) {
      const hint = 'Set CWU_STATE_DIR to a folder of your own that has room.';
      throw new CwuError('unavailable', `Refs cannot be stored: ${messageOf(cause)}`, { hint, cause });
    }
  }

  /** Closes the connections. The next use finds the desktop afresh. */
  close(): void {
    this.opened?.close();
    this.opened = undefined;
    this.store = undefined;
  }
}
