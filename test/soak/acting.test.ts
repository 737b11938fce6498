import { expect, test } from 'vitest';
import { startFixture, typeTwentyTimes } from '../harness/fixtures.mjs';
import { childOf, handles, megabytes } from '../harness/linux.mjs';
import { STEADY_HEAP, useStage } from '../harness/suite.js';

const stage = useStage(STEADY_HEAP);

test.each(['us', 'de', 'ru'])(
  '1,000 mixed characters arrive exactly under %s, by keys and by insertion, 20 times of 20',
  async (layout) => {
    await stage.run('setxkbmap', [layout]);
    await using app = await startFixture(stage, 'qt');
    for (const { text, report } of await typeTwentyTimes(stage, app, 1000))
      expect(report).toMatchObject({ name: text, body: text });
  },
);

test("Qt's date takes the last day of a month, 60 times of 60", async () => {
  await using app = await startFixture(stage, 'form', ['--title', 'qt']);
  for (let round = 0; round < 60; round++) {
    const day = round % 2 ? '1999-12-31' : '2028-02-29';
    await stage.cwu.fill({ fields: [`Day=${day}`] });
    expect(await app.report()).toMatchObject({ day });
  }
});

test('after 5,000 mixed MCP calls, the memory and the handles of the server and its worker are flat', async () => {
  await using app = await startFixture(stage, 'pad');
  const { call, pid } = await stage.mcp();
  const reads = [
    ['read', {}],
    ['shot', { region: [0, 0, 400, 300] }],
    ['cursor', {}],
    ['list', {}],
    ['find', { query: 'Twin' }],
    ['displays', {}],
    ['clickable', {}],
    ['shot', { window: 'Fixture' }],
    ['apps', {}],
  ];
  const actions = [
    ['click', { name: 'Save' }],
    ['type', { text: 'é世', into: 'Body', clear: true }],
    ['key', { keys: ['left'] }],
    ['move', { name: 'Target' }],
  ];
  await call('read', {});
  const pids = [pid, await childOf(stage, pid)];
  let settled;
  for (let count = 0; count < 5000; count++) {
    if (count === 2000) settled = { memory: pids.map(megabytes), open: pids.map(handles) };
    const { text, isError } = await call(...(count % 10 === 0 ? actions[(count / 10) % 4] : reads[(count % 10) - 1]));
    expect(isError, text).toBe(false);
  }
  expect(app.record.filter(({ clicked }) => clicked === 'Save')).toHaveLength(125);
  expect(pids.map(handles)).toEqual(settled.open);
  for (const [at, now] of pids.map(megabytes).entries()) expect(now).toBeLessThan(settled.memory[at] + 30);
});
