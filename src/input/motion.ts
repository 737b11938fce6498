import type { Point } from '../tree/geometry.js';

export const FRAME_MS = 1000 / 60;
const STIFFNESS = 196;
const DAMPING_RATIO = 0.85;
const [FEWEST_FRAMES, MOST_FRAMES] = [12, 27];
const STRAIGHT_STEPS = 8;

function between(from: Point, to: Point, share: number): Point {
  return { x: Math.round(from.x + (to.x - from.x) * share), y: Math.round(from.y + (to.y - from.y) * share) };
}

/** A point for each frame of a damped spring, taking 0.2 to 0.45 s. It ends exactly at `to`, and never passes it. */
export function springPath(from: Point, to: Point): Point[] {
  const distance = Math.hypot(to.x - from.x, to.y - from.y);
  if (distance < 2) return [to];
  const natural = Math.sqrt(STIFFNESS);
  const damped = natural * Math.sqrt(1 - DAMPING_RATIO ** 2);
  const path: Point[] = [];
  for (let frame = 1; frame < MOST_FRAMES; frame++) {
    const time = (frame * FRAME_MS) / 1000;
    const left =
      Math.exp(-DAMPING_RATIO * natural * time) *
      (Math.cos(damped * time) + ((DAMPING_RATIO * natural) / damped) * Math.sin(damped * time));
    if (frame >= FEWEST_FRAMES && left * distance < 1) break;
    path.push(between(from, to, Math.min(1, 1 - left)));
  }
  return [...path, to];
}

/** Apps take a press for a drag only once they have seen the pointer move a few times. */
export function straightPath(from: Point, to: Point): Point[] {
  return Array.from({ length: STRAIGHT_STEPS }, (_, step) => between(from, to, (step + 1) / STRAIGHT_STEPS));
}
