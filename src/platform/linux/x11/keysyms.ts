import type { Key } from '../../ports.js';

const NAMED: Readonly<Record<string, number>> = {
  backspace: 0xff08,
  tab: 0xff09,
  enter: 0xff0d,
  pause: 0xff13,
  scrolllock: 0xff14,
  escape: 0xff1b,
  home: 0xff50,
  left: 0xff51,
  up: 0xff52,
  right: 0xff53,
  down: 0xff54,
  pageup: 0xff55,
  pagedown: 0xff56,
  end: 0xff57,
  printscreen: 0xff61,
  insert: 0xff63,
  menu: 0xff67,
  numlock: 0xff7f,
  shift: 0xffe1,
  ctrl: 0xffe3,
  capslock: 0xffe5,
  alt: 0xffe9,
  super: 0xffeb,
  delete: 0xffff,
};
const XK_F1 = 0xffbe;

export function keysymOf(key: Key): number {
  const named = NAMED[key];
  if (named) return named;
  if (/^f\d+$/.test(key)) return XK_F1 + Number(key.slice(1)) - 1;
  const code = key.codePointAt(0) ?? 0;
  return code < 0x100 ? code : 0x1000000 + code;
}
