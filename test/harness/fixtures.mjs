import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PYTHON, ROOT, until } from './stage.mjs';

/** The toolkits that have a fixture on this system. Each fixture shows the same scene. */
export const TOOLKITS = ['gtk3', 'gtk4', 'qt'];

/** Starts a fixture and waits for its scene. `record` holds what the app itself says that it received. */
export async function startFixture(stage, toolkit, args = [], env = {}) {
  const script = join(ROOT, 'test/apps', `${toolkit}.py`);
  const child = stage.start(PYTHON, ['-B', script, ...args.map(String)], { stdio: ['pipe', 'pipe', 'ignore'], env });
  const record = [];
  createInterface({ input: child.stdout }).on('line', (line) => record.push(JSON.parse(line)));
  const scope = { pid: child.pid };
  await stage.cwu.wait({ ...scope, query: 'Target', timeout: 30 });
  if (!args.includes('--ticking')) await stage.cwu.wait({ ...scope, idle: true, timeout: 30 });
  return {
    child,
    scope,
    record,
    /** Has the app do something, and waits until it has. */
    async do(...command) {
      const count = () => record.filter(({ done }) => done).length;
      const before = count();
      child.stdin.write(`${JSON.stringify(command)}\n`);
      await until(() => count() > before, `the fixture to ${command[0]}`);
    },
    /** What the app says that its fields hold. */
    async report() {
      await this.do('report');
      return record.findLast((event) => event.report).report;
    },
    [Symbol.asyncDispose]: child.end,
  };
}

/** The nodes of some trees, parents first. */
export function nodesOf(trees) {
  return trees.flatMap((node) => [node, ...nodesOf(node.children)]);
}

export async function readNodes(stage, input) {
  return nodesOf((await stage.cwu.read(input)).windows);
}

/** Clicks with another program than cwu. */
export function clickAt(stage, x, y, button = 1) {
  return stage.run('xdotool', ['mousemove', String(x), String(y), 'click', String(button)]);
}

/** Input from the devices that the X server takes for real ones, or with `state`, what is held down. */
export async function person(stage, ...command) {
  const { stdout, stderr } = await stage.run(PYTHON, [
    '-B',
    join(ROOT, 'test/harness/person.py'),
    ...command.map(String),
  ]);
  if (stderr) throw new Error(stderr);
  return stdout.trim();
}

/** `count` characters of several scripts, with more kinds than any keyboard has spare keys for. */
export function mixedText(count) {
  const latin = [...'aZ9 éßñÜç~{}|@"€ж'];
  const pick = (at) =>
    [
      String.fromCodePoint(0x4e00 + ((at * 37) % 3000)),
      latin[at % latin.length],
      String.fromCodePoint(0x1f600 + (at % 60)),
      latin[(at * 7) % latin.length],
    ][at % 4];
  return Array.from({ length: count }, (_, at) => pick(at)).join('');
}
