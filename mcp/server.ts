import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../package.json';
import { Deadline } from '../src/deadline.js';
import { OPERATIONS } from '../src/operations/index.js';
import { Desktop } from '../src/runtime/desktop.js';
import type { Environment, Settings } from '../src/settings.js';
import { quote } from '../src/tree/text.js';
import { callTool } from './call.js';
import { INSTRUCTIONS, toTool } from './tools.js';

const LAST_CALLS_MS = 1500;

/** Serves the operations over stdio until the client closes its end. */
export async function serve(env: Environment, settings: Settings): Promise<void> {
  const { serverName, logLevel } = settings;
  const desktop = new Desktop(env, settings);
  // The SDK's high-level server drops unknown arguments and rewrites schemas, so this uses the plain one.
  const server = new Server({ name: serverName, version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  const running = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: OPERATIONS.map(toTool) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const operation = OPERATIONS.find(({ name }) => name === params.name);
    if (!operation) throw new McpError(ErrorCode.InvalidParams, `There is no tool named ${quote(params.name)}.`);
    const started = performance.now();
    const call = callTool(desktop, operation, params.arguments ?? {}, signal);
    running.add(call);
    const result = await call;
    running.delete(call);
    if (logLevel === 'debug' || logLevel === 'info') {
      process.stderr.write(
        `cwu: ${operation.name} ${result.isError ? 'failed' : 'done'} in ${(performance.now() - started).toFixed(1)} ms\n`,
      );
    }
    return result;
  });
  server.onerror = (error): void => {
    if (logLevel !== 'error') process.stderr.write(`cwu: ${quote(error.message.slice(0, 200))}\n`);
  };

  const ended = once(process.stdin, 'end');
  await server.connect(new StdioServerTransport());
  await ended;
  // A script may pipe its requests in and close: those get a moment to finish, and closing cancels the rest.
  await Deadline.none()
    .within(LAST_CALLS_MS)
    .race<unknown>(
      setImmediate()
        .then(() => Promise.all(running))
        .then(() => setImmediate()),
      () => {},
    );
  await server.close();
  desktop.close();
}
