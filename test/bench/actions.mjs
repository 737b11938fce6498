// Clicks, screenshots and typing beside their peers.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { APPS } from '../harness/apps.mjs';
import { mixedText, startFixture } from '../harness/fixtures.mjs';
import { openStage, ROOT } from '../harness/stage.mjs';
import { interfacesOf } from './interfaces.mjs';
import { ms, newProcess, printTable, race, timed, warmPeer } from './timing.mjs';

const HERE = join(ROOT, 'test/bench');
const versus = (peer, own) => `${ms(peer)} (${(peer / own).toFixed(1)}x)`;

const contenders = async (stage, name, input, ...args) => (await interfacesOf(stage))(name, input, () => args);

const row = (label, { mcp, library, cli }, peers) => [label, ms(mcp), ms(library), ms(cli), peers];

async function clickAndShoot(rows) {
  const stage = await openStage();
  const { atspiName } = await APPS['gtk3-widget-factory'](stage);
  const xa11y = warmPeer(stage, process.execPath, [join(HERE, 'xa11y_peer.mjs'), atspiName]);
  // xa11y cannot press a toggle button, so it presses a check box in both rows.
  const selector = 'check_box[name="checkbutton"]:nth(5)';
  for (const [role, name] of [
    ['button', 'togglebutton'],
    ['check box', 'checkbutton'],
  ]) {
    const times = await race(
      { ...(await contenders(stage, 'click', { name, nth: 1 }, name, '--nth', '1')), xa11y: xa11y(selector) },
      3,
    );
    rows.push(
      row(`Click a ${role} by name, with the diff`, times, `xa11y, press and tree: ${versus(times.xa11y, times.mcp)}`),
    );
  }

  const other = new Client({ name: 'bench', version: '0' });
  await other.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(HERE, 'node_modules/.bin/computer-use-mcp')],
      env: stage.env,
      stderr: 'ignore',
    }),
  );
  const computerUse = timed(async () => {
    const { content } = await other.callTool({ name: 'computer', arguments: { action: 'get_screenshot' } });
    if (!content.some(({ type }) => type === 'image')) throw new Error(JSON.stringify(content));
  });
  const nut = warmPeer(stage, process.execPath, [join(HERE, 'nut_peer.mjs')])('shot');
  const { cli, ...warm } = await contenders(stage, 'shot', {}, '--fit', stage.file('shot.jpg'));
  // The library runs in this process, and is slowed when that has just started another.
  const times = { ...(await race({ ...warm, nut, computerUse }, 5)), ...(await race({ cli }, 5)) };
  rows.push(
    row(
      'A fitted 1080p screenshot',
      times,
      `nut-js, against the library: ${versus(times.nut, times.library)}; computer-use-mcp: ${versus(times.computerUse, times.mcp)}`,
    ),
  );
  await other.close();
  await stage.close();
}

/** xdotool leaves the window manager busy for a minute, so it goes last and once. */
async function typeInto(rows, label, start, flags) {
  const stage = await openStage();
  await start(stage);
  const text = mixedText(1000);
  const input = { text, ...flags, window: 'Fixture' };
  const args = [text, '--window', 'Fixture', ...(flags.into ? ['--into', flags.into, '--clear'] : [])];
  const each = await contenders(stage, 'type', input, ...args);
  const times = {};
  for (const [name, contender] of Object.entries(each))
    times[name] = [await contender(), await contender(), await contender()].sort((a, b) => a - b)[1];
  if (flags.into) await stage.cwu.type({ ...input, text: '' });
  const xdotool = await newProcess(stage, 'xdotool', 'type', text)();
  rows.push(
    row(`Type 1,000 mixed characters into ${label}`, times, `xdotool, against the CLI: ${versus(xdotool, times.cli)}`),
  );
  await stage.close();
}

export async function benchActions() {
  const rows = [['Action', 'MCP', 'Library', 'CLI', 'Peers']];
  await clickAndShoot(rows);
  const fixture = (toolkit) => (stage) => startFixture(stage, toolkit);
  await typeInto(rows, 'a GTK 3 editor', fixture('gtk3'), { into: 'Body', clear: true });
  await typeInto(rows, 'a GTK 3 entry', fixture('gtk3'), { into: 'Name', clear: true });
  await typeInto(rows, 'a GTK 4 entry', fixture('gtk4'), { into: 'Name', clear: true });
  await typeInto(rows, 'a Qt line edit, by keys', fixture('qt'), { into: 'Name', clear: true });
  const xterm = (stage) =>
    stage.start('xterm', ['-title', 'Fixture', '-e', 'sh', '-c', 'stty -icanon; cat >/dev/null']) &&
    stage.cwu.wait({ window: 'Fixture' });
  await typeInto(rows, 'xterm, by keys', xterm, {});
  printTable('Actions', rows);
}
