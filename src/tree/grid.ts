import { type Element, textWithin } from './element.js';
import type { CellRange } from './range.js';
import { ROW_ROLES } from './roles.js';
import { printable } from './text.js';

export interface Grid {
  /** The column titles, where the table has them apart from its rows. */
  headers: string[] | null;
  rows: string[][];
  /** Where the rows lie in the table; absent if there are none, or if the app does not say. */
  range?: CellRange;
}

function cellText(cell: Element): string {
  const checkable = cell.children.find((child) => child.role === 'checkbox' && !child.name) ?? cell;
  return textWithin(cell) || (checkable.states.includes('checked') ? 'checked' : '');
}

/** The rows of a table, through any groups between it and them. */
function rowsOf(parent: Element): Element[] {
  return parent.children.flatMap((child) =>
    ROW_ROLES.has(child.role) ? [child] : child.role === 'group' ? rowsOf(child) : [],
  );
}

function cellsOf(row: Element): Element[] {
  if (row.children.length === 0) return row.role === 'row' && !row.name ? [] : [row];
  return row.role === 'row' || !row.name ? row.children : [row];
}

/**
 * The text of a table or a list as a rectangle. A cell that knows its place goes there, so the gaps that a sheet leaves
 * for empty cells come back. With `wanted`, the rectangle is exactly that range.
 */
export function toGrid(table: Element, wanted?: CellRange): Grid {
  const all = rowsOf(table);
  const [first] = all;
  const titled =
    first?.row === undefined &&
    !!first?.children.length &&
    first.children.every((cell) => cell.role === 'columnheader');
  const body = titled ? all.slice(1) : all;
  const placed = body.length > 0 && body.every((row) => row.row !== undefined);
  const top = wanted?.top ?? body[0]?.row ?? 0;
  const left = wanted?.left ?? all.reduce((least, row) => Math.min(least, cellsOf(row)[0]?.column ?? 0), Infinity);

  function line(row: Element): string[] {
    const texts: string[] = [];
    for (const cell of cellsOf(row))
      texts[cell.column === undefined ? texts.length : cell.column - left] = cellText(cell);
    return texts;
  }
  const lines: string[][] = [];
  for (const row of body) lines[wanted && row.row !== undefined ? row.row - top : lines.length] = line(row);
  const headers = first && titled ? line(first) : null;
  const width = wanted
    ? wanted.right - left + 1
    : lines.reduce((most, texts) => Math.max(most, texts.length), headers?.length ?? 0);
  const fill = (texts: string[] | undefined): string[] => Array.from({ length: width }, (_, at) => texts?.[at] ?? '');
  const bottom = wanted?.bottom ?? body.at(-1)?.row ?? 0;
  return {
    headers: headers && fill(headers),
    rows: Array.from({ length: wanted ? bottom - top + 1 : lines.length }, (_, at) => fill(lines[at])),
    range: wanted ?? (placed ? { top, left, bottom, right: left + width - 1 } : undefined),
  };
}

/** The part of a grid that `range`, counted from its first row and column, covers. */
export function sliceGrid({ headers, rows }: Grid, range: CellRange): Grid {
  const slice = (cells: string[]): string[] => cells.slice(range.left, range.right + 1);
  return { headers: headers && slice(headers), rows: rows.slice(range.top, range.bottom + 1).map(slice), range };
}

/** A spreadsheet would run these as a formula. A signed number is only a number. */
const FORMULA = /^\s*(?:[=@＝＠]|[-+＋－](?![\d.,]+(?:e[-+]?\d+)?%?$|$))/i;

function csvField(text: string): string {
  const safe = text.split('\n').map(printable).join('\n');
  const inert = FORMULA.test(text) ? `'${safe}` : safe;
  return /[",;\n]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** CSV in which screen text stays text, for a spreadsheet and for a terminal. */
export function toCsv(rows: readonly (readonly string[])[]): string[] {
  return rows.map((row) => row.map(csvField).join(',') || '""');
}
