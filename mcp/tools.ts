import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Operation, Query, Stream } from '../src/operations/define.js';
import { OPERATIONS } from '../src/operations/index.js';
import { coerce, type Field, fieldsOf } from '../src/operations/input.js';

/** A tool as a client lists it, and the call of an operation that it stands for. */
export interface ServedTool {
  listing: Tool;
  translate(args: Record<string, unknown>): [operation: Query | Stream, input: Record<string, unknown>];
}

type Declared = Pick<Operation, 'name' | 'summary' | 'effect' | 'input' | 'notForAgents'>;

/** One schema that a model's provider dislikes fails every request, so these use only the keywords that all accept. */
function toProperty({ type, description, minimum, maximum, choices, items, parts }: Field, step: object): object {
  const item = items === 'object' ? step : { type: items ?? 'string' };
  return {
    type,
    description: parts ? `${description.slice(0, -1)}: [${parts.join(', ')}].` : description,
    enum: choices,
    minimum,
    maximum,
    items: type === 'array' ? item : undefined,
    minItems: parts?.length,
    maxItems: parts?.length,
  };
}

export function propertiesOf(
  declared: Pick<Declared, 'name' | 'input' | 'notForAgents'>,
  step: object = {},
): Record<string, object> {
  const fields = fieldsOf(declared).filter(({ name }) => !declared.notForAgents?.includes(name));
  return Object.fromEntries(fields.map((field) => [field.name, toProperty(field, step)]));
}

/** `step` is the schema of a batch's items. */
export function toListing(declared: Declared, step?: object): Tool {
  const required = fieldsOf(declared)
    .filter((field) => field.required)
    .map(({ name }) => name);
  return {
    name: declared.name,
    description: declared.summary,
    inputSchema: {
      type: 'object',
      properties: propertiesOf(declared, step),
      required: required.length > 0 ? required : undefined,
    },
    // An action can do whatever the app can, and a second one does it again.
    annotations: declared.effect === 'read' ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: true },
  };
}

const STEP = { type: 'object', properties: { op: { type: 'string' } }, required: ['op'] };

export function defaultTools(): ServedTool[] {
  return OPERATIONS.map((operation) => ({
    listing: toListing(operation, STEP),
    translate: (args) => [operation, coerce(operation, args)],
  }));
}
