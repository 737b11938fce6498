import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { beforeAll, expect, test } from 'vitest';
import { startFixture } from '../harness/fixtures.mjs';
import { ROOT, run, until } from '../harness/stage.mjs';
import { useStage } from '../harness/suite.js';
import { withCwu } from '../harness/tasks.mjs';

const stage = useStage();
const example = (name) => join(ROOT, 'examples', name);
let env;
let app;
beforeAll(async () => {
  env = withCwu(stage);
  app = await startFixture(stage, 'qt');
});

test('button-names.sh pipes stream into jq', async () => {
  expect((await stage.run(example('button-names.sh'), ['fixture'], { env })).stdout).toMatch(/^Save\nItem 1\nItem 2\n/);
});

test('text-changes.sh prints each change while the watch still runs', async () => {
  const script = stage.start(example('text-changes.sh'), ['fixture'], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const lines = [];
  createInterface({ input: script.stdout }).on('line', (line) => lines.push(line));
  let count = 0;
  await until(async () => {
    await app.do('status', `Warming ${++count}`);
    return lines.length > 0;
  }, 'the watch to start');
  for (const text of ['One', '二']) {
    await app.do('status', text);
    await until(() => lines.at(-1).endsWith(`-> "${text}"`), `the line for ${text}`);
  }
  expect(lines.at(-1)).toBe('"One" -> "二"');
  process.kill(-script.pid);
});

test('library.mjs lists the controls, and ends without closing anything', async () => {
  const { stdout } = await stage.run(process.execPath, [example('library.mjs')]);
  expect(JSON.parse(stdout)).toMatchObject({ title: 'Fixture', controls: expect.arrayContaining(['Name', 'Save']) });
});

test("zenity's form, whose fields are nameless and in reverse order, reads in order and with names", async () => {
  stage.start('zenity', ['--forms', '--add-entry=First', '--add-entry=Last', '--add-password=PIN']);
  await stage.cwu.wait({ app: 'zenity', query: 'PIN' });
  expect((await stage.cwu.clickable({ app: 'zenity' })).controls.map(({ name }) => name)).toEqual([
    'First',
    'Last',
    'PIN',
    'Cancel',
    'OK',
  ]);
});

test('demo.sh reads, types into and captures an editor on a desktop of its own', async () => {
  const { code, stdout } = await run('sh', [example('demo.sh')], {
    cwd: stage.env.HOME,
    env: { ...process.env, LC_ALL: 'C.UTF-8' },
  });
  expect([code, readFileSync(stage.file('cwu-demo.png')).toString('latin1', 1, 4)]).toEqual([0, 'PNG']);
  expect(stdout).toMatch(
    /typed 25 characters into .*, verified\n[^$]*\$ cwu click Search\nclicked .*\n\+ \[\d+\] menu "Search"/,
  );
  expect(stdout).toContain('textbox = "Buy milk\\nCall the bank about error 402\\n"');
});
