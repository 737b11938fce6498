import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { startFixture } from '../harness/fixtures.mjs';
import { BIN, ROOT, until } from '../harness/stage.mjs';
import { useStage } from '../harness/suite.js';

const stage = useStage();
let app;
let server;
beforeAll(async () => {
  app = await startFixture(stage, 'gtk3', ['--rows', 3000]);
  server = await stage.mcp();
});

test('a read gives the same text as the CLI', async () => {
  expect(await server.call('read', {})).toEqual({ text: (await stage.cli('read')).stdout.trimEnd(), isError: false });
});

test('arguments may come as null or as text', async () => {
  const { text } = await server.call('read', {
    pid: String(app.child.pid),
    window: null,
    roles: 'AXButton,checkbox',
    ignore: '["checkbox"]',
    textOnly: 'true',
  });
  expect(text).toMatch(/^Fixture\nSave\nDelete\n/);
});

test('an unknown argument is refused by name, with the code and the delivery state in the text', async () => {
  expect(await server.call('read', { application: 'x' })).toEqual({
    text: 'error bad_input (not_sent): There is no input named "application".',
    isError: true,
  });
});

test.each([
  ['read', { all: true }, /--from \d+ goes on/],
  ['stream', { all: true }, /lines cut at/],
  ['table', { all: true }, /lines cut at/],
])('a long result of %s fits a client, and says that it was cut', async (tool, args, note) => {
  const { text } = await server.call(tool, args);
  expect(Buffer.byteLength(text)).toBeLessThan(35_000);
  expect(text).toMatch(note);
});

test('watch returns the changes of its duration, or says that there were none', async () => {
  expect((await server.call('watch', { duration: 0.2 })).text).toBe('(no changes)');
  let result;
  server.call('watch', { duration: 3, interval: 1 }).then((done) => {
    result = done;
  });
  let count = 0;
  await until(async () => {
    await app.do('status', `Step ${++count}`);
    return result;
  }, 'the watch');
  expect(result.text).toMatch(/^~ \[\d+\] text "Step \d+" -> "Step \d+"$/m);
});

test('a long wait does not hold up other calls, and can be cancelled', async () => {
  const cancel = new AbortController();
  const waiting = server.call('wait', { query: 'Never' }, { signal: cancel.signal }).catch(() => 'cancelled');
  expect((await server.call('list', {})).text).toContain('"Fixture"');
  cancel.abort();
  expect(await waiting).toBe('cancelled');
  expect((await server.call('find', { query: 'Row 2999', caseSensitive: true })).text).toContain(
    '"Row 2999" offscreen',
  );
});

test("the MCP Inspector's CLI lists and calls the tools, and the server finds its desktop", async () => {
  const inspector = join(ROOT, 'node_modules/@modelcontextprotocol/inspector-cli/build');
  async function inspect(...args) {
    // The Inspector looks for its own package.json from the working directory.
    const { stdout, stderr } = await stage.run(
      process.execPath,
      ['index.js', process.execPath, BIN, 'mcp', '--method', ...args],
      { cwd: inspector },
    );
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout);
  }
  const { tools } = await inspect('tools/list');
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['list', 'read', 'find', 'clickable', 'stream', 'watch', 'wait', 'table']),
  );
  const { content } = await inspect('tools/call', '--tool-name', 'read', '--tool-arg', 'app=fixture', 'depth=1');
  expect(content[0].text).toContain('button "Save"');
});
