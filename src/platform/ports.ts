import type { Deadline } from '../deadline.js';
import type { Element } from '../tree/element.js';
import type { Rect } from '../tree/geometry.js';
import type { CellRange } from '../tree/range.js';

/** A top-level window as the window system knows it. Listing these never waits for an app. */
export interface SystemWindow {
  id: string;
  pid: number | null;
  title: string;
  /** The names that the window system has for its app, the best one first. */
  appNames: string[];
  /** With the title bar and the border, without the shadow. */
  bounds: Rect;
  /** The part that the app draws, without the shadow. */
  content: Rect;
  active: boolean;
  minimized: boolean;
  modal: boolean;
  /** A panel or the desktop's background: never the frontmost app. */
  shell: boolean;
  /** The window that this dialog belongs to. */
  ownerId?: string;
}

export interface WindowsPort {
  /** Front to back. */
  list(): Promise<SystemWindow[]>;
}

/** An app that serves a tree. Its id is never given to another app on this desktop. */
export interface AccessibleApp {
  id: string;
  pid: number;
}

export interface AccessibleWindow {
  id: string;
  title: string;
  /** As the app reports them, which can be relative or scaled. */
  bounds?: Rect;
  showing: boolean;
  active: boolean;
  modal: boolean;
  /** A menu, a tooltip or the like, which the window manager does not list. */
  popup: boolean;
}

export interface WindowAddress {
  app: AccessibleApp;
  window: AccessibleWindow;
  /** The same window in the window system, by which the backend corrects the app's coordinates. */
  frame?: SystemWindow;
}

export interface ReadRequest {
  /** Off-screen elements too. */
  all: boolean;
  /** Whole texts, not only the part of a long one that is in view. */
  full: boolean;
}

export interface RawTree {
  root: Element;
  /** Off-screen elements that were left out, not counting what they hold. */
  hidden: number;
  /** The read ran into its deadline or a size limit. */
  cut: boolean;
  /** The app has not filled in a part of the tree yet: what is missing, and how to get it. */
  pending?: string;
}

/**
 * A call rejects with `not_responding` once its app has been silent for a few seconds, and with `app_gone` if the app
 * quits. One app never delays a call to another. A password's text is never returned.
 */
export interface AccessibilityPort {
  /** Every role name that `nativeRole` can hold. */
  readonly nativeRoles: readonly string[];
  /** Never waits for an app. */
  apps(): Promise<AccessibleApp[]>;
  windows(app: AccessibleApp): Promise<{ name: string; windows: AccessibleWindow[] }>;
  read(address: WindowAddress, request: ReadRequest, deadline: Deadline): Promise<RawTree>;
  /** The table or list `tableId` with the rows of `range`, on screen or not. The range is within the table's `grid`. */
  readRange(address: WindowAddress, tableId: string, range: CellRange, deadline: Deadline): Promise<RawTree>;
  /** Asks running apps to start serving their trees. True if they had not been asked before. */
  wake(): Promise<boolean>;
  /** How the user can get a tree from a process that serves none. */
  explainMissingTree(pid: number | null): string;
  /** Calls `listener` when a window comes or goes, or when something may have changed in a followed app. */
  subscribe(listener: () => void): Promise<Subscription>;
}

export interface Subscription {
  follow(app: AccessibleApp): Promise<void>;
  close(): void;
}

export interface ProcessesPort {
  /** The parent of this process, its parent, and so on. */
  ancestors(): number[];
  /** The names under which a process runs, the best one first. */
  names(pid: number): string[];
}

/** One desktop of one system. */
export interface Platform {
  /** A private folder, the same for every cwu process on this desktop, under `base` if that is given. */
  stateDir(base: string | undefined): string;
  /** The terminal window that cwu was started in, where the terminal says so. */
  readonly terminalWindowId: string | undefined;
  /** The desktop in a few words, for diagnostics. */
  readonly description: string;
  /** What this desktop keeps cwu from doing. */
  readonly limits: readonly string[];
  readonly windows: WindowsPort;
  readonly accessibility: AccessibilityPort;
  readonly processes: ProcessesPort;
  close(): void;
}
