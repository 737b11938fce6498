import type { Deadline } from '../deadline.js';
import type { CwuError } from '../errors.js';
import type { Element } from '../tree/element.js';
import type { Point, Rect } from '../tree/geometry.js';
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
  /** Its place is not known, and `bounds` and `content` are empty. */
  unplaced?: boolean;
  active: boolean;
  minimized: boolean;
  maximized: boolean;
  modal: boolean;
  /** A panel or the desktop's background: never the frontmost app. */
  shell: boolean;
  /** What an app shows while it starts. */
  splash: boolean;
  /** The window that this dialog belongs to. */
  ownerId?: string;
  /** Why the system keeps cwu from acting on it, to follow the window's name in a sentence. */
  barrier?: string;
  /** Its app is on the deny list. Set above the ports. */
  denied?: boolean;
}

export interface Popup {
  id: string;
  pid: number | null;
  bounds: Rect;
}

export type WindowChange = 'focus' | 'minimize' | 'maximize' | 'restore' | 'close';

export interface WindowsPort {
  /** Front to back. */
  list(): Promise<SystemWindow[]>;
  /** What a click at `point` would reach: a listed window, or a menu or the like, which has no id. Undefined on the bare desktop. */
  at(point: Point): Promise<{ id?: string; pid: number | null } | undefined>;
  /** The open menus, tooltips and the like, front to back, whether they have a tree or not. */
  popups(): Promise<Popup[]>;
  /** Whether something may be showing whose app is not known. */
  hasStrangers?(): Promise<boolean>;
  /** The window that keys would reach. */
  focused(): Promise<{ id: string; pid: number | null } | undefined>;
  /** Rejects, with nothing sent, if that change or those bounds cannot even be asked for. */
  require?(id: string, change: WindowChange | Rect): Promise<void>;
  /** These two only ask. The window manager, or the app, can refuse. */
  request(id: string, change: WindowChange): Promise<void>;
  place(id: string, bounds: Rect): Promise<void>;
  /** Waits until the window manager is up to date. Until then it can hold back clicks and new windows. */
  catchUp(deadline: Deadline): Promise<void>;
  /** Waits until the window's app has taken all the input that was sent to it. Rejects with `not_responding`. */
  drain(id: string, deadline: Deadline): Promise<void>;
}

/** An app that serves a tree. Its id is never given to another app on this desktop. */
export interface AccessibleApp {
  id: string;
  pid: number;
}

export interface AccessibleWindow {
  id: string;
  /** The same window's id in the window system, where the backend knows it. */
  frameId?: string;
  title: string;
  /** As the app reports them, which can be relative or scaled. */
  bounds?: Rect;
  /** The app cannot know its place, as on Wayland, so only the size of `bounds` means anything. */
  unplaced?: boolean;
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
  /** How long the tree can lag behind the screen, where that is noticeable. */
  lagMs?: number;
  /** Where a pointer that has jumped can be taken for somewhere else: how long after that one more move sets it right. */
  hoverMs?: number;
}

/** `needed` is for a field that garbles fast keys. */
export type Insertion = 'none' | 'faster' | 'needed';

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
  /** Whether an element has a default action. */
  canPress(address: WindowAddress, elementId: string): Promise<boolean>;
  /** Runs it. Toolkits' answers mean nothing, so only a read tells what it did. */
  press(address: WindowAddress, elementId: string): Promise<void>;
  /** The keys that press an element, in the app's own notation: empty for none, and undefined if the app does not tell. */
  shortcutsOf(address: WindowAddress, elementId: string): Promise<string | undefined>;
  /** Whether `insertText` works in the field that has the focus, which is an editor or holds one line. */
  canInsert(address: WindowAddress, into: 'editor' | 'line'): Promise<Insertion>;
  /** Puts text in at a field's caret, in one step. False if it was refused, and then nothing was done. */
  insertText(address: WindowAddress, elementId: string, text: string): Promise<boolean>;
  /** Takes `part`, which follows `before`, out of the focused editor, and leaves the caret there. False if it was refused. */
  cutText(address: WindowAddress, elementId: string, before: string, part: string): Promise<boolean>;
  /**
   * Asks the app to scroll an element into view, or a row of it, or to give a cell of that row the focus. False if it
   * cannot be asked, and else only a read tells whether it did.
   */
  reveal(address: WindowAddress, elementId: string, row?: number, column?: number): Promise<boolean>;
  /** Moves a list down by about that much. False if it cannot be asked. */
  scrollBy(address: WindowAddress, listId: string, pixels: number): Promise<boolean>;
  /** Whether `press` on an option of a closed combo box chooses it as a person's click would. */
  canChoose(address: WindowAddress): Promise<boolean>;
  /** Sets a slider. False if it cannot be asked. */
  setNumber(address: WindowAddress, elementId: string, value: number): Promise<boolean>;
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
  /** The parent of a process, by default this one, and its parent, and so on. */
  ancestors(pid?: number): number[];
  /** The names under which a process runs, the best one first. */
  names(pid: number): string[];
}

export type Button = 'left' | 'middle' | 'right';

/** A key's name from `input/keys.ts`, or the one character that it types. */
export type Key = string;

/** A resting hand moves the pointer by no more than this. */
export const JITTER_PX = 3;

export function isJitter(from: Point, to: Point): boolean {
  return Math.max(Math.abs(from.x - to.x), Math.abs(from.y - to.y)) <= JITTER_PX;
}

/** Raw input for the length of one action. It also notices the person's own. */
export interface InputSession {
  /** What this system cannot check about its input, as a note for the receipt. */
  readonly unchecked?: string;
  move(point: Point): void;
  button(button: Button, down: boolean): void;
  /** One notch. */
  wheel(direction: 'up' | 'down' | 'left' | 'right'): void;
  /**
   * Makes as many of `keys` pressable as it can at once, whatever the layout, and gives their number: at least one.
   * Keys that were prepared earlier may be lost, so `windowId` must have been drained of them.
   */
  prepare(keys: readonly Key[], windowId: string, deadline: Deadline): Promise<number>;
  key(key: Key, down: boolean): void;
  /** Presses and releases a key as a part of a text. */
  type(key: Key): void;
  /** Whether the person has pressed a key or a button, or really moved the pointer, since the session opened. */
  personActed(): Promise<boolean>;
  /** Whether the person holds a modifier key, which would change every key and click. */
  modifierHeld(): Promise<boolean>;
  /** Puts back what `prepare` changed. Keys and buttons stay as they are. */
  close(): Promise<void>;
}

export interface InputPort {
  pointer(): Promise<Point>;
  /** The chords that select all of the field that has the focus. */
  selectAll(): Key[][];
  /** The chord that takes the caret to the end of a line or of a whole text, where that is not End or Ctrl+End. */
  toEnd?(of: 'line' | 'text'): Key[];
  /** Why some of `keys` cannot be pressed, where that depends on the person's layout. */
  cannotType?(keys: readonly Key[]): Promise<CwuError | undefined>;
  /** `remember` is told, before the system is changed, what `recover` would need if this process died. */
  open(remember: (leftover: string) => void): Promise<InputSession>;
  /** Releases every key that a dead process left down, and undoes its changes. */
  recover(leftover: string): Promise<void>;
}

export interface Display {
  /** Unique on this desktop. */
  name: string;
  bounds: Rect;
  primary: boolean;
  /** How much the system enlarges what apps draw: 1.5 at 150%. */
  scale: number;
}

export interface Pixels {
  width: number;
  height: number;
  /** Three bytes a pixel, with no padding. */
  rgb: Buffer;
  /** The pixels for each unit of the screen's coordinates, where that need not be 1: 2 on a Retina display. */
  scale?: number;
  /** Frees `rgb` at once, which spares a full garbage collection. Only for when nothing reads it any more. */
  [Symbol.dispose]?(): void;
}

export interface ScreenPort {
  displays(): Promise<Display[]>;
  /** `region` lies within the box around all displays. */
  capture(region: Rect): Promise<Pixels>;
  /** The window's `bounds` as it would look uncovered. */
  captureWindow(window: SystemWindow, deadline: Deadline): Promise<Pixels>;
}

/** What the person does on an overlay. `cancel` is Escape or another button than the left, and `unshift` the release of Shift. */
export type OverlayEvent =
  { type: 'down' | 'move' | 'up'; point: Point; shift: boolean } | { type: 'cancel' | 'enter' | 'unshift' };

/** While it is open, no app gets a button or a key. The `windows` port sees through it, and a capture shows it. */
export interface Overlay {
  /** What has happened since the last call, as soon as there is something. Empty at the deadline. */
  next(deadline: Deadline): Promise<OverlayEvent[]>;
  /** Fills these parts of the screen with `INK`. */
  ink(parts: readonly Rect[]): void;
  close(): Promise<void>;
}

/** Red, green and blue. */
export const INK = [0xd0, 0x00, 0x6f] as const;

export interface PointerWatch {
  /** `busy` if a button is down, or a button or the wheel has been used since the last sample. */
  sample(): Promise<{ point: Point; busy: boolean }>;
  close(): void;
}

/** Both reject with `unavailable` where the system does not allow them. */
export interface OverlayPort {
  /** `banner` is shown at its place on the screen. */
  open(banner: Pixels & Point): Promise<Overlay>;
  /** Follows the pointer and takes nothing from the apps. A sample is cheap enough to take 50 times a second. */
  watchPointer(): Promise<PointerWatch>;
}

export interface ClipboardText {
  text: string | undefined;
  secret: boolean;
}

export interface ClipboardPort {
  /** `secret` is set, and the text left unread, if its owner marked it for clipboard managers to ignore. */
  read(deadline: Deadline): Promise<ClipboardText>;
  /** The text stays after this process ends. */
  write(text: string, deadline: Deadline): Promise<void>;
}

export interface InstalledApp {
  id: string;
  name: string;
  /** The names that its windows are likely to answer to. */
  appNames: string[];
  /** The program and its arguments. */
  command: string[];
}

/** A small window of the system's own, with one field and the buttons OK and Cancel. */
export interface Prompt {
  /** Undefined if it was cancelled or closed. */
  answer: Promise<string | undefined>;
  close(): void;
}

export interface AppsPort {
  installed(): Promise<InstalledApp[]>;
  /** A program on the search path, which need not be an installed app. */
  program(name: string): InstalledApp | undefined;
  /** Starts the app on this desktop, to outlive this process. `failed` settles only if it ends with an error. */
  launch(app: InstalledApp): Promise<{ pid: number; failed: Promise<string> }>;
  prompt(title: string, question: string): Promise<Prompt>;
}

/** One desktop of one system. */
export interface Platform {
  /** A private folder, the same for every cwu process on this desktop, under `base` if that is given. */
  stateDir(base: string | undefined): string;
  /** The terminal window that cwu was started in, where the terminal says so. */
  readonly terminalWindowId: string | undefined;
  /** Where screenshots are saved when the caller names no place. */
  readonly picturesDir: string;
  /** The desktop in a few words, for diagnostics. */
  readonly description: string;
  /** What this desktop keeps cwu from doing. */
  readonly limits: readonly string[];
  readonly windows: WindowsPort;
  readonly accessibility: AccessibilityPort;
  readonly processes: ProcessesPort;
  readonly input: InputPort;
  readonly screen: ScreenPort;
  readonly overlay: OverlayPort;
  readonly clipboard: ClipboardPort;
  readonly apps: AppsPort;
  close(): void;
}
