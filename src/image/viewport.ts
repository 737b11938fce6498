import type { Point, Rect } from '../tree/geometry.js';

const LONGEST_EDGE = 1568;
const MOST_TOKENS = 1568;
const PIXELS_PER_TOKEN = 28;

export interface Size {
  width: number;
  height: number;
}

/** An image of a part of the screen. This module alone converts between the two. */
export interface Viewport extends Size {
  bounds: Rect;
}

/** The largest size, in proportion, that a model takes without scaling it. Never larger than the original. */
export function fitSize({ width, height }: Size): Size {
  const longest = Math.max(width, height);
  for (let edge = Math.min(longest, LONGEST_EDGE); ; edge--) {
    const scaled = (length: number): number => Math.max(1, Math.round((length * edge) / longest));
    const size = { width: scaled(width), height: scaled(height) };
    if (Math.ceil(size.width / PIXELS_PER_TOKEN) * Math.ceil(size.height / PIXELS_PER_TOKEN) <= MOST_TOKENS)
      return size;
  }
}

export function fitted(bounds: Rect): Viewport {
  return { bounds, ...fitSize(bounds) };
}

/** The screen pixel under the middle of an image pixel. */
export function toScreen({ bounds, width, height }: Viewport, { x, y }: Point): Point {
  return {
    x: bounds.x + Math.floor(((x + 0.5) * bounds.width) / width),
    y: bounds.y + Math.floor(((y + 0.5) * bounds.height) / height),
  };
}

export function toImage({ bounds, width, height }: Viewport, { x, y }: Point): Point {
  return {
    x: Math.floor(((x + 0.5 - bounds.x) * width) / bounds.width),
    y: Math.floor(((y + 0.5 - bounds.y) * height) / bounds.height),
  };
}

function mapRect(rect: Rect, from: Rect, to: Rect): Rect {
  const across = (x: number): number => to.x + Math.round(((x - from.x) * to.width) / from.width);
  const down = (y: number): number => to.y + Math.round(((y - from.y) * to.height) / from.height);
  const [x, y] = [across(rect.x), down(rect.y)];
  return {
    x,
    y,
    width: Math.max(1, across(rect.x + rect.width) - x),
    height: Math.max(1, down(rect.y + rect.height) - y),
  };
}

export function rectToImage(viewport: Viewport, rect: Rect): Rect {
  return mapRect(rect, viewport.bounds, { ...viewport, x: 0, y: 0 });
}

export function rectToScreen(viewport: Viewport, rect: Rect): Rect {
  return mapRect(rect, { ...viewport, x: 0, y: 0 }, viewport.bounds);
}

/** A copy of a result in which every rectangle, point and centre is in the image's pixels. What is under `bounds` stays global. */
export function resultToImage<T>(viewport: Viewport, result: T): T {
  function convert(value: unknown): unknown {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map(convert);
    const copy: Record<string, unknown> = { ...value };
    for (const key in copy) if (typeof copy[key] === 'object' && key !== 'bounds') copy[key] = convert(copy[key]);
    const { x, y, width, height, centerX, centerY } = copy;
    if (typeof x === 'number' && typeof y === 'number') {
      const sized = typeof width === 'number' && typeof height === 'number';
      Object.assign(copy, sized ? rectToImage(viewport, { x, y, width, height }) : toImage(viewport, { x, y }));
    }
    if (typeof centerX === 'number' && typeof centerY === 'number') {
      ({ x: copy.centerX, y: copy.centerY } = toImage(viewport, { x: centerX, y: centerY }));
    }
    return copy;
  }
  return convert(result) as T;
}
