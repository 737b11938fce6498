import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { BIN, run, until } from '../harness/stage.mjs';

/** Starts a desktop with an app and a process that has cut itself loose, and gives its environment. */
async function open(...flags) {
  const script = `setsid sleep 600 >/dev/null & mousepad >/dev/null 2>&1 & "$0" "$1" wait --app mousepad >/dev/null && "$0" -p 'JSON.stringify(process.env)' && read -r _; exit 7`;
  const args = [BIN, 'desktop', ...flags, '--', 'sh', '-c', script, process.execPath, BIN];
  const child = spawn(process.execPath, args, {
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, WAYLAND_DISPLAY: 'wayland-9' },
  });
  const exited = once(child, 'exit');
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  return { child, exited, env: JSON.parse(line) };
}

function processesOf({ CWU_DESKTOP }) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'latin1').includes(`CWU_DESKTOP=${CWU_DESKTOP}\0`);
    } catch {
      return false;
    }
  });
}

function leftovers(env) {
  return [...processesOf(env), ...[env.CWU_DESKTOP, `/tmp/.X11-unix/X${env.DISPLAY.slice(1)}`].filter(existsSync)];
}

test("two desktops run at once, apart from each other, and each goes with its command's exit code", async () => {
  const [first, second] = await Promise.all([open(), open('--keep-home', '--size', '800x600')]);
  expect(first.env.DISPLAY).not.toBe(second.env.DISPLAY);
  expect(first.env.WAYLAND_DISPLAY).toBeUndefined();
  expect([first.env.HOME, second.env.HOME]).toEqual([`${first.env.CWU_DESKTOP}/home`, process.env.HOME]);
  expect((await run('xdotool', ['getdisplaygeometry'], { env: second.env })).stdout).toBe('800 600\n');
  for (const { env } of [first, second])
    expect(JSON.parse((await run(process.execPath, [BIN, 'list', '--json'], { env })).stdout).windows).toHaveLength(1);
  const withOtherCookie = { ...first.env, XAUTHORITY: second.env.XAUTHORITY };
  expect((await run(process.execPath, [BIN, 'list'], { env: withOtherCookie })).code).toBe(6);

  for (const { child, exited, env } of [first, second]) {
    expect(processesOf(env).length).toBeGreaterThan(5);
    child.stdin.end();
    expect((await exited)[0]).toBe(7);
    expect(leftovers(env)).toEqual([]);
  }
});

test.each([
  ['Ctrl+C', (child) => process.kill(-child.pid, 'SIGINT'), 130],
  ['SIGTERM', (child) => child.kill('SIGTERM'), 143],
])('nothing is left after %s', async (_, interrupt, code) => {
  const { child, exited, env } = await open();
  interrupt(child);
  expect((await exited)[0]).toBe(code);
  expect(leftovers(env)).toEqual([]);
});

test('nothing is left after SIGKILL either', async () => {
  const { child, env } = await open();
  expect(leftovers(env)).not.toEqual([]);
  child.kill('SIGKILL');
  await until(() => leftovers(env).length === 0, 'the desktop to go');
});

test.each([
  [['--', 'no-such-program'], process.env, 2, '"no-such-program" cannot be run'],
  [['--size', 'big', '--', 'true'], process.env, 2, 'is not a screen size'],
  [['--', 'true'], { PATH: '/nowhere' }, 6, 'Xvfb is not installed'],
])('desktop %j says what is wrong', async (args, env, code, message) => {
  expect(await run(process.execPath, [BIN, 'desktop', ...args], { env })).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
});
