import { existsSync } from 'node:fs';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { readNodes, startFixture } from '../harness/fixtures.mjs';
import { BIN, until } from '../harness/stage.mjs';
import { useStage } from '../harness/suite.js';

const stage = useStage();
let app;
beforeAll(async () => {
  app = await startFixture(stage, 'pad', ['--title', 'Pad']);
});

const padOf = async () => (await readNodes(stage, app.scope)).find(({ name }) => name === 'Target');
async function lastPress() {
  await app.do('ping');
  return app.record.findLast((event) => event['button-press'])['button-press'];
}

/** Where the pad's blue is in an image, judged by its pixels alone. */
async function blueIn(image) {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const isBlue = (at) => data[3 * at] < 30 && Math.abs(data[3 * at + 1] - 128) < 20 && data[3 * at + 2] > 225;
  const blue = Array.from({ length: info.width * info.height }, (_, at) => at).filter(isBlue);
  return {
    x: blue[0] % info.width,
    y: Math.floor(blue[0] / info.width),
    count: blue.length,
    width: info.width,
    height: info.height,
  };
}

test('a screenshot has the exact pixels, to a file and to standard output', async () => {
  const { x, y } = await padOf();
  await stage.cli('shot', stage.file('all.png'));
  expect(await blueIn(stage.file('all.png'))).toMatchObject({ x, y, width: 1920, height: 1080 });
  const { stdout } = await stage.run(
    process.execPath,
    [BIN, 'shot', '-', '--region', String(x - 3), String(y - 4), '51', '50'],
    { encoding: 'buffer' },
  );
  expect(await blueIn(stdout)).toEqual({ x: 3, y: 4, count: 48 * 46, width: 51, height: 50 });
});

test('the JSON of a shot, alone and in a batch, names its file and leaves out its bytes', async () => {
  const file = stage.file('described.png');
  const alone = JSON.parse((await stage.cli('shot', file, '--json')).stdout);
  const step = await stage.run(process.execPath, [BIN, 'batch'], { input: JSON.stringify({ op: 'shot', file }) });
  for (const result of [alone, JSON.parse(step.stdout).result]) {
    expect(result).toMatchObject({ file, width: 1920, height: 1080, format: 'png' });
    expect(result).not.toHaveProperty('image');
  }
});

test("a covered window's shot shows that window, and its id turns its pixels into a point", async () => {
  const open = await stage.cwu.shot(app.scope);
  const [{ x, y }] = (await stage.cwu.list()).windows;
  const cover = stage.start('xterm', ['-title', 'Cover', '-geometry', `100x60+${x - 20}+${y - 20}`]);
  await stage.cwu.wait({ window: 'Cover' });
  expect((await blueIn((await stage.cwu.shot()).image)).count).toBe(0);
  const covered = await stage.cwu.shot(app.scope);
  await cover.end();
  const blue = await blueIn(covered.image);
  expect(blue).toEqual(await blueIn(open.image));
  await stage.cwu.click({ at: [blue.x + 7, blue.y + 9], shot: covered.id });
  const pad = await padOf();
  expect(await lastPress()).toMatchObject({ x: pad.x + 7, y: pad.y + 9 });
});

test('--annotate draws a mark at each control and lists it', async () => {
  const { image, controls, bounds } = await stage.cwu.shot({ ...app.scope, annotate: true });
  const save = (await stage.cwu.clickable()).controls.find(({ name }) => name === 'Save');
  const corner = await sharp(image)
    .extract({ left: save.x - bounds.x + 50, top: save.y - bounds.y, width: 1, height: 1 })
    .raw()
    .toBuffer();
  expect([[...corner.subarray(0, 3)], controls]).toEqual([
    [0xd0, 0, 0x6f],
    expect.arrayContaining([expect.stringContaining(`[${save.ref}] button "Save"`)]),
  ]);
});

test('the 22 pixel tools each do their work', async () => {
  const { client, call } = await stage.mcp({ CWU_SHOT_DIR: stage.file('shots') }, '--tools', 'pixel');
  const used = new Set();
  async function use(name, args = {}) {
    const result = await call(name, args);
    expect(result.isError, result.text).toBe(false);
    used.add(name);
    return result;
  }
  await use('open_app', { app: 'pad' });
  await use('switch_display', { display: 'auto' });
  const { images, text } = await use('screenshot', { save_to_disk: true });
  const blue = await blueIn(images[0]);
  expect([blue.width, blue.height, existsSync(/saved as (.*)/.exec(text)[1])]).toEqual([1456, 819, true]);
  expect(
    (await blueIn((await use('zoom', { region: [blue.x + 10, blue.y + 10, blue.x + 101, blue.y + 40] })).images[0]))
      .width,
  ).toBe(120);

  const coordinate = [blue.x + 30, blue.y + 30];
  app.record.length = 0;
  await use('move_mouse', { coordinate: [blue.x + 250, blue.y + 120] });
  await use('move_mouse', { coordinate });
  expect((await use('cursor_position')).text).toBe(coordinate.join());
  expect(app.record.filter((event) => event['motion-notify']).length).toBeGreaterThan(5);
  for (const name of ['click', 'right_click', 'middle_click', 'double_click', 'triple_click'])
    await use(name, { coordinate });
  await use('scroll', { coordinate, scroll_direction: 'down', scroll_amount: 2 });
  await use('drag', { coordinate: [blue.x + 90, blue.y + 30] });
  await use('mouse_down');
  await use('mouse_up');
  await app.do('ping');
  expect(app.record.flatMap((event) => event['button-release']?.button ?? []).join('')).toBe('1321111111');
  expect(app.record.flatMap(({ scrolled }) => scrolled ?? [])).toEqual(['down', 'down']);

  await use('write_clipboard', { text: ' 贴' });
  expect((await use('read_clipboard')).text).toBe('" 贴"');
  await use('type_text', { text: 'one\ntwo' });
  await use('press_key', { text: 'BackSpace', repeat: 2 });
  await use('hold_key', { text: 'shift', duration: 0.1 });
  await use('wait', { duration: 0 });
  expect(
    (await use('batch', { actions: [{ action: 'press_key', text: 'ctrl+v' }, { action: 'screenshot' }] })).images,
  ).toHaveLength(1);
  await until(async () => (await app.report()).body === 'one\nt 贴', 'the paste', 10_000);
  expect([...used].sort()).toEqual((await client.listTools()).tools.map(({ name }) => name).sort());
  expect(used.size).toBe(22);
  expect(
    await call('batch', { actions: [{ action: 'screenshot' }, { action: 'click', coordinate: [5000, 5] }] }),
  ).toMatchObject({ isError: true, images: [expect.any(Buffer)] });
});

test('with pixel validation, a click where the screen has changed is refused', async () => {
  const { call } = await stage.mcp({ CWU_PIXEL_VALIDATION: '1' });
  const { x, y } = await blueIn((await call('shot', {})).images[0]);
  expect((await call('click', { at: [x + 20, y + 20] })).isError).toBe(false);
  await using other = await startFixture(stage, 'pad', ['--title', 'Changing']);
  await app.child.end();
  const now = await blueIn((await call('shot', {})).images[0]);
  await other.do('colour');
  await until(async () => (await blueIn((await stage.cwu.shot()).image)).count === 0, 'the repaint');
  expect((await call('click', { at: [now.x + 20, now.y + 20] })).text).toMatch(/^error stale_pixels \(not_sent\)/);
  app = await startFixture(stage, 'pad', ['--title', 'Pad']);
});

test('on each of two monitors, a click at a pixel of its screenshot lands there, and the gap is refused', async () => {
  await stage.run('xrandr', ['--setmonitor', 'Left', '700/200x1080/300+0+0', 'screen']);
  await stage.run('xrandr', ['--setmonitor', 'Right', '1120/300x1080/300+800+0', 'none']);
  const { call } = await stage.mcp();
  for (const [display, left] of [
    ['Left', 100],
    ['Right', 1200],
  ]) {
    await stage.cwu.window({ ...app.scope, verb: 'move', to: [left, 100] });
    await stage.cwu.wait({ idle: true });
    const { images, text } = await call('shot', {});
    expect(text).toMatch(new RegExp(`of display ${display}\\n\\(other displays`));
    const [blue, pad] = [await blueIn(images[0]), await padOf()];
    await call('click', { at: [blue.x + 20, blue.y + 20] });
    const { x, y } = await lastPress();
    // JPEG blurs the corner by a few pixels.
    expect(Math.hypot(x - pad.x - 20, y - pad.y - 20)).toBeLessThan(6);
  }
  expect(await stage.cli('click', '--at', 750, 500)).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('on no display'),
  });
});
