import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { INSTRUCTIONS } from '../../mcp/instructions.js';
import { pixelTools } from '../../mcp/pixel-tools.js';
import { defaultTools } from '../../mcp/tools.js';
import { OPERATIONS } from '../../src/operations/index.js';

const PORTABLE = [
  'type',
  'description',
  'properties',
  'required',
  'items',
  'enum',
  'minimum',
  'maximum',
  'minItems',
  'maxItems',
];
const [tools, pixels] = [defaultTools(), pixelTools()].map((set) =>
  JSON.parse(JSON.stringify(set.map(({ listing }) => listing))),
);

function checkPortable(schema) {
  expect(PORTABLE).toEqual(expect.arrayContaining(Object.keys(schema)));
  expect(['object', 'array', 'string', 'integer', 'number', 'boolean']).toContain(schema.type);
  for (const inner of [...Object.values(schema.properties ?? {}), ...(schema.items ? [schema.items] : [])])
    checkPortable(inner);
}

test.each(tools)('$name has a schema that every client takes, and no output schema', (tool) => {
  checkPortable(tool.inputSchema);
  expect(tool.inputSchema.type).toBe('object');
  expect(tool.outputSchema).toBeUndefined();
  expect(tool.annotations.readOnlyHint).toBe(OPERATIONS.find(({ name }) => name === tool.name).effect === 'read');
});

test.each(pixels)('the pixel tool $name has such a schema too', (tool) => {
  checkPortable(tool.inputSchema);
  expect(tool.annotations.readOnlyHint).toBe(
    /^(screenshot|zoom|switch_display|read_clipboard|wait|cursor_position)$/.test(tool.name),
  );
});

test('the default list takes at most 6,000 tokens, at four bytes each', () => {
  expect(tools.length).toBeLessThanOrEqual(28);
  expect(JSON.stringify(tools).length / 4).toBeLessThanOrEqual(6000);
});

test.each(OPERATIONS)('the schema of $name says what its validator does', (operation) => {
  const { properties, required } = z.toJSONSchema(operation.input, { io: 'input' });
  const { inputSchema } = tools.find(({ name }) => name === operation.name);
  expect(inputSchema.required).toEqual(required);
  for (const [name, { type, minimum }] of Object.entries(properties).filter(
    ([name]) => !operation.notForAgents?.includes(name),
  ))
    expect([inputSchema.properties[name].type, inputSchema.properties[name].minimum]).toEqual([type, minimum]);
});

test.each([
  ['read', ['app', 'window', 'pid', 'depth', 'textOnly', 'roles', 'ignore']],
  ['find', ['query', 'caseSensitive']],
  ['clickable', ['app', 'window', 'pid', 'roles']],
  ['watch', ['app', 'window', 'pid', 'duration', 'interval', 'textOnly']],
])('%s keeps its parameter names', (tool, names) => {
  expect(Object.keys(tools.find(({ name }) => name === tool).inputSchema.properties)).toEqual(
    expect.arrayContaining(names),
  );
});

test('the instructions fit the shortest limit of any client', () => {
  for (const text of Object.values(INSTRUCTIONS)) expect(text.length).toBeLessThanOrEqual(2048);
});
