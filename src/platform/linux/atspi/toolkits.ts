import type { NativeRole } from './roles.js';

/** Where a toolkit departs from the plain reading of AT-SPI. Each quirk is set here and obeyed in one place. */
export interface Toolkit {
  /** `Properties.GetAll` is safe. It crashes Qt 5. */
  getAll: boolean;
  /** Elements on screen are SHOWING. GTK 4 says so only of windows, and gives hidden widgets an empty size. */
  marksShowing: boolean;
  /** Extents count from the window's corner whatever is asked for, as in GTK 4. */
  windowRelative: boolean;
  /** Extents can be scaled by a fraction, as in Qt. */
  fractionalScale: boolean;
  /** Every container clips its children. Qt calls scrolled-out widgets showing, and gives its scroll areas no role. */
  containersClip: boolean;
  /** Whether `Cache.GetItems` is worth asking. GTK 4 lists only what has been read before; the ATK bridge lists all. */
  items: 'never' | 'always' | 'when small';
  /** How many of its items cost the app as much as a walk's visit to one element. */
  itemsPerVisit: number;
  /** A browser: Collection searches its pages quickly, and a showing element can have a parent that is not. */
  browser: boolean;
  /** Where a container's text holds U+FFFC for each child. Chromium's does too, but it also has a leaf for each run. */
  hypertext: 'never' | 'in documents' | 'everywhere';
  /** The roles that make up most of a page, each cheaper to search for than to ask of every element. */
  commonRoles: NativeRole[];
  /** The end offset that means the whole text. GTK 4 takes -1 for 0. */
  endOfText: number;
  /** Text can be asked what lies at a point. GTK 4.8 never answers. */
  textHitTest: boolean;
  /** Geometry is collected only after it has first been asked for, as in Firefox. */
  lazyGeometry: boolean;
  /** What the length of an inserted text counts. Unset where inserting does not work: Firefox says that it does. */
  insertUnit?: 'bytes' | 'UTF-16';
  /** A field of one line takes an insertion as it takes keys. Qt's sets its whole text, past its validator. */
  insertsInLines: boolean;
  /** The caret can stay at the start of an inserted text, as in a GTK 4 entry. */
  leavesCaret: boolean;
  /** Every cell of a table has the role `table cell`, whatever it shows, as in GTK 3. */
  plainCells: boolean;
  /** A tab's child is its page, as in GTK 3. */
  pageInTab: boolean;
  /** A menu is open only while it is SELECTED, so the items of any other need no look. */
  openMenusAreSelected: boolean;
  /** A menu item holds its submenu, open or not, and nothing else. */
  menusInItems: boolean;
  /** The action of an option in a closed combo box chooses it, and tells the app. */
  choosesByAction: boolean;
  /** An action has the keys that run it. GTK 4 gives every button the same made-up one. */
  tellsShortcuts: boolean;
  /** GTK 4 gives a widget that has no name the name of its class, and keeps the underscores of mnemonics. */
  placeholderNames: boolean;
  /** GTK 4 does not pass a container's insensitivity on to its children. */
  inheritsDisabled: boolean;
  /** An entry that hides its text may have no mark of it, and return the text in the clear, as in GTK 4. */
  unmarkedPasswords: boolean;
  /** The current tab is marked only as FOCUSED, as in Qt. */
  focusesCurrentTab: boolean;
  /** A combo box is named after its current item. */
  comboNamedByValue: boolean;
  /** LibreOffice places its own widgets as if the native menu bar took no room, and the GTK ones in them correctly. */
  shiftedRootPane: boolean;
  /** Roles that can lack SHOWING while their children have it: GTK 3's viewport once scrolled, and LibreOffice's panels. */
  seeThrough: NativeRole[];
  /** A row or a page that has gone out of view keeps the extents that it last had, as in GTK 4. */
  staleExtents: boolean;
  /** Java puts a dialog off by its owner's position, and counts a menu's items from the item that has opened it. */
  misplacesWindows: boolean;
  /** A popover's extents count from the widget that it hangs on, not from where it is, as in GTK 4. */
  misplacesPopovers: boolean;
  /**
   * In the frame after the pointer's next move, a popover that has closed takes a pointer that is where it was, and
   * with it the next press, as in GTK 4. This is the length of that frame.
   */
  hoverMs?: number;
  /** On Wayland, a menu's extents count from the widget that has opened it, as in GTK 3. */
  misplacesMenus: boolean;
}

const PLAIN: Toolkit = {
  getAll: false,
  marksShowing: true,
  windowRelative: false,
  fractionalScale: false,
  containersClip: false,
  items: 'never',
  itemsPerVisit: 4,
  browser: false,
  hypertext: 'in documents',
  commonRoles: [],
  endOfText: -1,
  textHitTest: true,
  lazyGeometry: false,
  insertsInLines: false,
  leavesCaret: false,
  plainCells: false,
  pageInTab: false,
  openMenusAreSelected: false,
  menusInItems: false,
  choosesByAction: false,
  tellsShortcuts: true,
  placeholderNames: false,
  inheritsDisabled: false,
  unmarkedPasswords: false,
  comboNamedByValue: false,
  focusesCurrentTab: false,
  shiftedRootPane: false,
  seeThrough: [],
  staleExtents: false,
  misplacesWindows: false,
  misplacesPopovers: false,
  misplacesMenus: false,
};

const GTK3: Toolkit = {
  ...PLAIN,
  getAll: true,
  items: 'when small',
  plainCells: true,
  pageInTab: true,
  openMenusAreSelected: true,
  menusInItems: true,
  choosesByAction: true,
  insertUnit: 'bytes',
  insertsInLines: true,
  seeThrough: ['viewport'],
  misplacesMenus: true,
};
const LIBREOFFICE: Toolkit = {
  ...GTK3,
  itemsPerVisit: 1,
  plainCells: false,
  insertsInLines: false,
  shiftedRootPane: true,
  seeThrough: ['viewport', 'panel'],
};
const QT: Toolkit = {
  ...PLAIN,
  fractionalScale: true,
  containersClip: true,
  comboNamedByValue: true,
  focusesCurrentTab: true,
  menusInItems: true,
  insertUnit: 'UTF-16',
};
const JAVA: Toolkit = { ...PLAIN, misplacesWindows: true };
const BROWSER: Toolkit = { ...PLAIN, getAll: true, browser: true };
const CHROMIUM: Toolkit = { ...BROWSER, hypertext: 'never', commonRoles: ['static'], choosesByAction: true };
const GECKO: Toolkit = {
  ...BROWSER,
  hypertext: 'everywhere',
  lazyGeometry: true,
  commonRoles: ['section', 'paragraph', 'link', 'list item', 'table cell'],
};
const GTK4: Toolkit = {
  ...PLAIN,
  getAll: true,
  marksShowing: false,
  windowRelative: true,
  items: 'always',
  endOfText: 2 ** 31 - 1,
  textHitTest: false,
  tellsShortcuts: false,
  placeholderNames: true,
  inheritsDisabled: true,
  unmarkedPasswords: true,
  insertUnit: 'bytes',
  insertsInLines: true,
  leavesCaret: true,
  staleExtents: true,
  misplacesPopovers: true,
  hoverMs: 17,
};

export function toolkitOf(toolkitName: string, version: string, appName: string): Toolkit {
  switch (toolkitName.toLowerCase()) {
    case 'gtk':
    case 'gail':
      if (Number.parseInt(version, 10) >= 4) return GTK4;
      return appName === 'soffice' ? LIBREOFFICE : GTK3;
    case 'qt':
      return QT;
    case 'chromium':
      return CHROMIUM;
    case 'gecko':
      return GECKO;
    case 'j2se-access-bridge':
      return JAVA;
    default:
      return PLAIN;
  }
}

/** The name of a GTK 4 widget, without the stand-ins that GTK gives to one that has none. */
export function realName(name: string, native: NativeRole): string {
  const plain = native === 'filler' || native === 'panel';
  if (/^(?:Gtk|Adw|Hdy)[A-Z]\w*$/.test(name) || (plain && /^(?:[A-Z][a-z\d]+){2,}$/.test(name))) return '';
  if (native === 'page tab list' ? name === 'Tab list' : name === 'Tab' && (plain || native === 'page tab')) return '';
  return plain || native === 'page tab' ? name.replace(/_(?=\S)/, '') : name;
}

/** Whether a GTK 4 widget has a window of its own. Only its stand-in name tells that of one that is not a menu. */
export function isPopover(name: string, native: NativeRole): boolean {
  return native === 'menu' || /^Gtk(?:\w*Popover|EmojiChooser)$/.test(name);
}
