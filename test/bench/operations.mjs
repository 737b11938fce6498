// The figures that have no peer: huge inputs, a frozen app, latency and idle cost.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { APPS } from '../harness/apps.mjs';
import { startFixture } from '../harness/fixtures.mjs';
import { BIN, openStage } from '../harness/stage.mjs';
import { interfacesOf, toArguments } from './interfaces.mjs';
import { median, ms, printTable, race, timed } from './timing.mjs';

/** V8 tidies its heap a few times, from 30 to 40 s after the last work. */
const SETTLE_SECONDS = 50;
const IDLE_SECONDS = 15;

/** Gives a function that times one operation through the CLI, MCP and the library. */
async function interfaces(stage, rows) {
  const contenders = await interfacesOf(stage);
  return async (label, name, input) => {
    const times = await race(contenders(name, input), 3);
    rows.push([label, ms(times.cli), ms(times.mcp), ms(times.library)]);
  };
}

/** The share of a core that some processes use once they have settled. */
export async function idleShare(pids, settleSeconds = SETTLE_SECONDS) {
  const threads = () =>
    pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`));
  const nanoseconds = () =>
    threads().reduce((sum, thread) => sum + Number(readFileSync(`${thread}/schedstat`, 'utf8').split(' ')[0]), 0);
  await sleep(settleSeconds * 1000);
  const before = nanoseconds();
  await sleep(IDLE_SECONDS * 1000);
  return `${((nanoseconds() - before) / 1e7 / IDLE_SECONDS).toFixed(2)}%`;
}

/** From the command to the fixture until the line is on cwu's standard output. */
async function latency(stage, app, kind) {
  const start = (...args) =>
    createInterface({
      input: stage.start(process.execPath, [BIN, ...args, '--pid', String(app.child.pid)], {
        stdio: ['ignore', 'pipe', 'ignore'],
      }).stdout,
    });
  const watch = kind === 'watch' && start('watch', '--text-only');
  const times = [];
  for (let round = 0; round < 9; round++) {
    const text = `${kind} ${round}`;
    const lines = watch || start('wait', text);
    await sleep(430);
    const reported = timed(() => once(lines, 'line'))();
    await app.do('status', text);
    times.push(await reported);
  }
  return `${ms(median(times))} (worst ${ms(Math.max(...times))})`;
}

export async function benchOperations() {
  const rows = [['Operation', 'CLI', 'MCP', 'Library']];
  const reactions = [
    ['App', '`watch` reports after', '`wait` ends after', 'Idle `watch`', 'Idle `wait`', 'Idle MCP server'],
  ];
  async function idleShares(stage, scope) {
    const { call, pid } = await stage.mcp();
    await call('read', scope);
    const start = (...args) => stage.start(process.execPath, [BIN, ...args, ...toArguments(scope)]).pid;
    const worker = Number((await stage.run('pgrep', ['-P', String(pid)])).stdout);
    return Promise.all(
      [[start('watch')], [start('wait', 'Never', '--timeout', '600')], [pid, worker]].map((pids) => idleShare(pids)),
    );
  }

  for (const toolkit of ['gtk3', 'gtk4', 'qt']) {
    const stage = await openStage();
    const time = await interfaces(stage, rows);
    for (const count of [100, 100_000]) {
      const app = await startFixture(stage, toolkit, ['--rows', count]);
      await time(`\`read\`, ${toolkit} list of ${count} rows`, 'read', app.scope);
      await app.child.end();
    }
    const app = await startFixture(stage, toolkit);
    if (toolkit === 'gtk3') {
      const frozen = await startFixture(stage, 'qt');
      frozen.child.kill('SIGSTOP');
      await time('`read`, beside a frozen app', 'read', app.scope);
      rows.push([
        '`read` of a frozen app, until exit 6',
        ms((await stage.cli('read', '--pid', frozen.child.pid)).ms),
        '',
        '',
      ]);
      await frozen.child.end();
    }
    // The watch goes on running, so it is timed last.
    const wait = await latency(stage, app, 'wait');
    reactions.push([toolkit, await latency(stage, app, 'watch'), wait, ...(await idleShares(stage, app.scope))]);
    await stage.close();
  }

  for (const [name, label, operation, input] of [
    ['calc', '`table A1:C5`, Calc', 'table', { range: 'A1:C5' }],
    ['chromium', '`find`, 5,000-node page', 'find', { query: 'number 280' }],
  ]) {
    const stage = await openStage();
    const { scope } = await APPS[name](stage);
    await (await interfaces(stage, rows))(label, operation, input);
    reactions.push([name, '', '', ...(await idleShares(stage, scope))]);
    await stage.close();
  }
  printTable('Operations', rows);
  printTable('Reaction in ms, and idle cost as a share of one core', reactions);
}
