import { expect, test } from 'vitest';
import { clickAt, readNodes, startFixture } from '../harness/fixtures.mjs';
import { until } from '../harness/stage.mjs';
import { useStage } from '../harness/suite.js';

const stage = useStage();

test.each([
  ['gtk3', [], {}, 1],
  ['gtk3', ['--own-title-bar'], {}, 1],
  ['gtk3', [], { GDK_SCALE: '2' }, 2],
  ['gtk4', [], {}, 1],
  ['gtk4', ['--own-title-bar'], {}, 1],
  ['gtk4', ['--own-title-bar'], { GDK_SCALE: '2' }, 2],
  ['qt', [], {}, 1],
  ['qt', [], { QT_SCALE_FACTOR: '1.5' }, 1.5],
])('%s %j %j: a point in a node of a moved window is that point to the app', async (toolkit, args, env, scale) => {
  await using app = await startFixture(stage, toolkit, args, env);
  await stage.run('xdotool', ['search', '--onlyvisible', '--name', '^Fixture$', 'windowmove', '--sync', '333', '44']);
  await stage.cwu.wait({ ...app.scope, idle: true });
  const target = (await readNodes(stage, app.scope)).find(({ name }) => name === 'Target');
  await clickAt(stage, target.x + 30, target.y + 6);
  const { pressed } = await until(() => app.record.find((event) => event.pressed), 'the click', 10_000);
  expect(Math.abs(pressed[0] * scale - 30), `x of ${pressed}`).toBeLessThanOrEqual(scale);
  expect(Math.abs(pressed[1] * scale - 6), `y of ${pressed}`).toBeLessThanOrEqual(scale);
});
