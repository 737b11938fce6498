import * as z from 'zod/mini';
import { CwuError, hasCode } from '../errors.js';
import type { Mark } from '../image/encode.js';
import { rectToImage, rectToScreen, type Viewport } from '../image/viewport.js';
import type { Display, Pixels } from '../platform/ports.js';
import { chooseWindow } from '../runtime/aim.js';
import { captureFrame, onDisplays } from '../runtime/capture.js';
import type { Context } from '../runtime/context.js';
import { describeDisplay, displayNamed, displayToShoot, viewportOf } from '../runtime/coordinates.js';
import { deniedApp } from '../runtime/permissions/denied-apps.js';
import { noteSeen } from '../runtime/policy.js';
import { readScope } from '../runtime/reader.js';
import { describeWindow, isScoped, resolveScope, type Scope } from '../runtime/scope.js';
import type { View } from '../runtime/view.js';
import { flatten } from '../tree/element.js';
import { overlaps, type Rect } from '../tree/geometry.js';
import { toBriefNode } from '../tree/node.js';
import { describe } from '../tree/render.js';
import { isInteractive } from '../tree/roles.js';
import { printable } from '../tree/text.js';
import { defineOperation } from './define.js';
import { flag, numbers, scope, text } from './fields.js';
import { atMostOne } from './input.js';
import { checkPicture, type Picture, picture, toPicture, viewportFor } from './pictures.js';

export interface ShotResult extends Picture {
  subject: string;
  /** With `annotate`, the controls whose refs are drawn. */
  controls: string[];
  notes: string[];
}

interface Capture {
  bounds: Rect;
  pixels: Pixels;
  subject: string;
  display?: Display;
}

async function captureWindow(context: Context, given: Scope, displays: Display[]): Promise<Capture> {
  const window = chooseWindow(
    await resolveScope(context.desktop.platform, given, 'frontmost', context.deadline),
    given,
    'exact',
  );
  const { frame } = window;
  const subject = describeWindow(window);
  if (frame?.denied) throw deniedApp();
  if (!frame || frame.minimized)
    throw new CwuError('off_screen', `${subject} is minimized.`, { hint: '`cwu window restore` shows it.' });
  const { bounds, pixels } = await captureFrame(context.desktop.platform, frame, displays, context.deadline);
  return { bounds, pixels, subject };
}

async function captureRegion(
  context: Context,
  [x = 0, y = 0, width = 0, height = 0]: number[],
  displays: Display[],
): Promise<Capture> {
  const viewport = await viewportOf(context);
  const wanted = viewport ? rectToScreen(viewport, { x, y, width, height }) : { x, y, width, height };
  const bounds = onDisplays(displays, wanted);
  if (!bounds)
    throw new CwuError('off_screen', 'The region is on no display.', { candidates: displays.map(describeDisplay) });
  return { bounds, pixels: await context.desktop.platform.screen.capture(bounds), subject: 'a region' };
}

/** The controls of the scope, or of the frontmost app, that the image shows. */
async function marksOf(context: Context, given: Scope, viewport: Viewport): Promise<(Mark & { line: string })[]> {
  const read = await readScope(context.desktop, given, { all: false, full: false }, context.deadline).catch(
    (error: unknown) => {
      if (hasCode(error, 'no_tree', 'not_found')) return { views: [] as View[] };
      throw error;
    },
  );
  return flatten(read.views.map(({ root }) => root)).flatMap((element) => {
    const box = element.visible ?? element.bounds;
    if (!isInteractive(element.role) || !box || !overlaps(box, viewport.bounds)) return [];
    return { ...rectToImage(viewport, box), ref: element.ref ?? 0, line: describe(toBriefNode(element)) };
  });
}

export const shot = defineOperation({
  name: 'shot',
  summary:
    'Take a screenshot of a display, a window (covered too) or a region. Use read first: it is cheaper and exact.',
  effect: 'read',
  input: z.strictObject({
    file: picture.file,
    ...scope,
    display: text("A display's name."),
    region: numbers('A part of the screen.', 'x', 'y', 'width', 'height'),
    annotate: flag("Draw the controls' refs."),
    save: picture.save,
  }),
  positionals: ['file'],
  notForAgents: ['file'],
  examples: ['cwu shot screen.png', 'cwu shot --app mousepad --annotate refs.png', 'cwu shot --fit - > small.jpg'],
  check(given): void {
    atMostOne({ ...given, scope: isScoped(given) }, 'scope', 'display', 'region');
    if (given.region?.slice(2).some((side) => side < 1))
      throw new CwuError('bad_input', "A region's width and height must be at least 1.");
    checkPicture(given);
  },
  async run(given, context): Promise<ShotResult> {
    const { desktop, agent } = context;
    const displays = await desktop.platform.screen.displays();
    async function captureDisplay(): Promise<Capture> {
      const display =
        given.display === undefined ? await displayToShoot(displays, context) : displayNamed(displays, given.display);
      return {
        bounds: display.bounds,
        pixels: await desktop.platform.screen.capture(display.bounds),
        subject: `display ${printable(display.name)}`,
        display,
      };
    }
    await noteSeen(context);
    const { bounds, pixels, subject, display } = await (isScoped(given)
      ? captureWindow(context, given, displays)
      : given.region
        ? captureRegion(context, given.region, displays)
        : captureDisplay());
    const viewport = viewportFor(context, bounds, pixels);
    const marks = given.annotate ? await marksOf(context, given, viewport) : [];
    const taken = await toPicture(context, given, viewport, pixels, marks);
    pixels[Symbol.dispose]?.();
    if (agent && display) Object.assign(agent, { display: display.name, shot: taken.id });
    const others = display ? displays.filter((other) => other !== display) : [];
    const notes = others.length > 0 ? [`other displays: ${others.map(describeDisplay).join('; ')}`] : [];
    return { ...taken, subject, controls: marks.map(({ line }) => line), notes };
  },
  render: ({ id, width, height, subject, file, controls }) => [
    `shot ${id}: ${width}x${height} of ${subject}${file ? `, saved as ${printable(file)}` : ''}`,
    ...controls.map((line) => `  ${line}`),
  ],
  notes: ({ notes }) => notes,
  image: ({ image, format }) => ({ bytes: image, format }),
});
