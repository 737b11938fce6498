import * as z from 'zod/mini';
import { CwuError } from '../errors.js';
import type { Display } from '../platform/ports.js';
import { currentDisplay, describeDisplay, displayNamed } from '../runtime/coordinates.js';
import { defineOperation } from './define.js';
import { text } from './fields.js';

export interface DisplayInfo extends Display {
  /** Whether fitted coordinates refer to this one. */
  current: boolean;
}

export const displays = defineOperation({
  name: 'displays',
  summary: "List the monitors, with their bounds in the screen's own coordinates.",
  effect: 'read',
  input: z.strictObject({
    use: text('Over MCP: the display for later screenshots and coordinates, or auto to follow the active window.'),
  }),
  examples: ['cwu displays'],
  async run({ use }, context): Promise<{ displays: DisplayInfo[] }> {
    const all = await context.desktop.platform.screen.displays();
    if (use !== undefined) {
      if (!context.agent)
        throw new CwuError('bad_input', 'Only an MCP session has a current display.', {
          hint: 'Use `cwu shot --display NAME`, and then --shot ID.',
        });
      const chosen = use.toLowerCase() === 'auto' ? undefined : displayNamed(all, use).name;
      Object.assign(
        context.agent,
        { chosenDisplay: chosen },
        chosen && chosen !== context.agent.display && { display: chosen, shot: undefined },
      );
    }
    const current = currentDisplay(all, context);
    return { displays: all.map((display) => ({ ...display, current: display === current })) };
  },
  render: ({ displays }) =>
    displays.map((display) =>
      [describeDisplay(display), `scale ${display.scale}`, display.primary && 'primary', display.current && 'current']
        .filter(Boolean)
        .join(' '),
    ),
});
