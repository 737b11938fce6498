import * as z from 'zod/mini';
import { CwuError } from '../errors.js';
import { parseModifiers } from '../input/keys.js';
import { perform, type Receipt } from '../runtime/action.js';
import { aimAtPoint, aimAtTarget, aimAtWindow, hasTarget } from '../runtime/aim.js';
import { requireOnScreen, resolvePoint } from '../runtime/coordinates.js';
import { HOLD_SECONDS } from '../runtime/held.js';
import { refuseHost } from '../runtime/policy.js';
import { approach, focusWindow, pointOf, requireReach } from '../runtime/reach.js';
import { isScoped } from '../runtime/scope.js';
import { centre, type Point } from '../tree/geometry.js';
import { acting, checkTarget, hold, narrowing, pointing, target } from './acting.js';
import { refuseWhileHeld } from './click.js';
import { defineOperation } from './define.js';
import { button, choice, numbers, requiredChoice, seconds, text, whole } from './fields.js';
import { atMostOne } from './input.js';

const NOTCHES = 3;

export const cursor = defineOperation({
  name: 'cursor',
  summary: "Give the pointer's position.",
  effect: 'read',
  input: z.strictObject({}),
  examples: ['cwu cursor'],
  run: (_, { desktop }): Promise<Point> => desktop.platform.input.pointer(),
  render: ({ x, y }) => [`${x},${y}`],
});

export const move = defineOperation({
  ...acting,
  name: 'move',
  summary: 'Move the pointer to a control or a point.',
  input: z.strictObject(target),
  positionals: ['name'],
  examples: ['cwu move Help', 'cwu move --at 100 200'],
  check: (given) => checkTarget(given, 'required'),
  run: (given, context): Promise<Receipt> =>
    perform(context, {
      aim: () => aimAtTarget(context, given),
      async deliver(aim, means) {
        const hands = await means.hands();
        if (!means.held.hold)
          return { did: 'moved to', method: 'mouse', point: await approach(context, aim, hands, given.shot) };
        // With a button down this is a drag, and what is dragged covers the target.
        const point = aim.element ? await pointOf(context, aim.element) : (aim.point ?? { x: 0, y: 0 });
        means.markSent();
        await hands.moveTo(point, { dragging: true });
        return { did: 'dragged to', method: 'mouse', point };
      },
    }),
});

export const mouse = defineOperation({
  ...acting,
  name: 'mouse',
  summary: 'Press or release a button where the pointer is.',
  input: z.strictObject({
    action: requiredChoice(`down holds it until up, or the first action after ${HOLD_SECONDS} s.`, 'down', 'up'),
    button,
  }),
  positionals: ['action'],
  examples: ['cwu mouse down', 'cwu mouse up'],
  run: ({ action, button }, context): Promise<Receipt> =>
    perform(context, {
      aim: async () => {
        const aim = await aimAtTarget(context, {});
        // A release is always allowed, wherever the pointer has got to.
        return action === 'up' && context.agent
          ? {
              ...aim,
              window: await refuseHost(context, aim.window).then(
                () => aim.window,
                () => undefined,
              ),
            }
          : aim;
      },
      async deliver({ point }, means) {
        const which = button ?? means.held.hold ?? 'left';
        if (action === 'down') refuseWhileHeld(means);
        const hands = await means.hands();
        if (action === 'down') await hands.look();
        hands.button(which, action === 'down');
        hands.keep(which);
        if (action === 'down' || which === means.held.hold) means.held.setHold(action === 'down' ? which : undefined);
        return { did: `${action === 'down' ? 'pressed' : 'released'} the ${which} button at`, method: 'mouse', point };
      },
    }),
});

export const drag = defineOperation({
  ...acting,
  name: 'drag',
  summary: 'Drag from a control, a point or the pointer, onto a control or to a point.',
  input: z.strictObject({
    ...target,
    to: numbers('Where to drop.', 'x', 'y'),
    onto: text('The name of the control to drop on.'),
    button,
    hold,
    seconds: seconds('Seconds to rest there before the drop.'),
  }),
  positionals: ['name'],
  examples: ['cwu drag report.pdf --onto Archive', 'cwu drag --at 100 200 --to 400 200 --hold shift'],
  check(given): void {
    checkTarget(given, 'optional');
    atMostOne(given, 'to', 'onto');
    parseModifiers(given.hold);
    if (!given.to && given.onto === undefined)
      throw new CwuError('bad_input', 'There is nowhere to drag to.', { hint: 'Give --to X Y or --onto NAME.' });
  },
  seconds: ({ seconds = 0 }) => seconds,
  run(given, context): Promise<Receipt> {
    const { to, onto, app, window, pid, shot, button = 'left', seconds = 0 } = given;
    return perform(context, {
      durationMs: seconds * 1000,
      async aim() {
        const goal = to
          ? await aimAtPoint(context, await resolvePoint(context, to, shot), {})
          : await aimAtTarget(context, { name: onto, app, window, pid, timeout: given.timeout });
        await refuseHost(context, goal.window);
        return { ...(await aimAtTarget(context, given)), goal };
      },
      async deliver(aim, means) {
        refuseWhileHeld(means);
        const { goal } = aim;
        const end = goal.element ? await pointOf(context, goal.element) : (goal.point ?? { x: 0, y: 0 });
        const hands = await means.hands();
        const point = await approach(context, aim, hands, shot);
        await requireReach(context, goal, end);
        await hands.holding(parseModifiers(given.hold), aim.window?.frame?.id, async () => {
          hands.button(button, true);
          await hands.moveTo(end, { dragging: true });
          // A drop needs the two apps to have agreed on it first.
          for (const { frame } of [aim.window, goal.window, aim.window].filter((it) => it !== undefined)) {
            if (frame) await context.desktop.platform.windows.drain(frame.id, context.deadline);
          }
          await hands.pause(seconds * 1000);
          hands.button(button, false);
        });
        return { did: 'dragged from', method: 'mouse', point };
      },
    });
  },
});

export const scroll = defineOperation({
  ...acting,
  name: 'scroll',
  summary: 'Turn the wheel over a control, a point or the middle of the window, or bring a control into view.',
  input: z.strictObject({
    direction: choice('Which way to look.', 'up', 'down', 'left', 'right'),
    amount: whole(`Notches, ${NOTCHES} by default.`, 0, 100),
    over: text('The name of the control to scroll.'),
    to: text('The name of a control to bring into view, in place of a direction.'),
    ...narrowing,
    ...pointing,
    hold,
  }),
  positionals: ['direction', 'amount'],
  examples: ['cwu scroll down 5', 'cwu scroll --to Submit'],
  check(given): void {
    atMostOne(given, 'direction', 'to');
    atMostOne(given, 'over', 'to');
    checkTarget({ ...given, name: given.over ?? given.to }, 'optional');
    parseModifiers(given.hold);
    if (!given.direction && given.to === undefined && given.ref === undefined)
      throw new CwuError('bad_input', 'Give a direction, or --to NAME.');
  },
  run(given, context): Promise<Receipt> {
    const { direction, amount = NOTCHES } = given;
    const targeting = { ...given, name: given.over ?? given.to };
    return perform(context, {
      async aim() {
        if (hasTarget(targeting)) return aimAtTarget(context, targeting);
        const aim = await aimAtWindow(context, given, 'for keys');
        await refuseHost(context, aim.window);
        if (isScoped(given) || !aim.window.active) await focusWindow(context, aim.window);
        const point = centre(aim.window.frame?.content ?? { x: 0, y: 0, width: 0, height: 0 });
        await requireOnScreen(context, point);
        return { ...aim, point };
      },
      async deliver(aim, means) {
        // Aiming at an element has brought it into view.
        if (!direction) return { did: 'scrolled to', method: 'accessibility', verified: true };
        const hands = await means.hands();
        const point = await approach(context, aim, hands, given.shot);
        await hands.holding(parseModifiers(given.hold), aim.window?.frame?.id, async () => {
          for (let notch = 0; notch < amount; notch++) {
            await hands.look();
            hands.wheel(direction);
          }
        });
        return { did: `scrolled ${direction} ${amount} at`, method: 'mouse', point };
      },
    });
  },
});
