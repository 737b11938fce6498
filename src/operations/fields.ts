import * as z from 'zod/mini';

const LONGEST_TEXT = 10_000;
const LONGEST_LIST = 200;
/** A day. Timers overflow at 24 days. */
const MOST_SECONDS = 86_400;

/** An input in the few terms that a command line and every MCP client can express. */
export interface FieldFacts {
  type: 'string' | 'integer' | 'number' | 'boolean' | 'array';
  description: string;
  minimum?: number;
  maximum?: number;
}

/** Inputs are built only by the functions here, so none can have a schema that some client rejects. */
export const FIELDS = new WeakMap<z.core.$ZodType, FieldFacts>();

function field<T extends z.ZodMiniType>(schema: T, facts: FieldFacts): T {
  FIELDS.set(schema, facts);
  return schema;
}

const TEXT = z.string().check(z.minLength(1), z.maxLength(LONGEST_TEXT));
const BOOLEAN = z.boolean();
const LIST = z.array(z.string().check(z.maxLength(LONGEST_TEXT))).check(z.maxLength(LONGEST_LIST));

export function requiredText(description: string): z.ZodMiniString<string> {
  return field(TEXT.clone(), { type: 'string', description });
}

export function text(description: string): z.ZodMiniOptional<z.ZodMiniString<string>> {
  return field(z.optional(TEXT), { type: 'string', description });
}

export function flag(description: string): z.ZodMiniOptional<z.ZodMiniBoolean<boolean>> {
  return field(z.optional(BOOLEAN), { type: 'boolean', description });
}

export function whole(description: string, minimum: number): z.ZodMiniOptional<z.ZodMiniNumberFormat> {
  return field(z.optional(z.int().check(z.gte(minimum))), { type: 'integer', description, minimum });
}

export function seconds(description: string, minimum = 0): z.ZodMiniOptional<z.ZodMiniNumber<number>> {
  const maximum = MOST_SECONDS;
  return field(z.optional(z.number().check(z.gte(minimum), z.lte(maximum))), {
    type: 'number',
    description,
    minimum,
    maximum,
  });
}

export function list(description: string): z.ZodMiniOptional<typeof LIST> {
  return field(z.optional(LIST), { type: 'array', description });
}

export const scope = {
  app: text("The app's name, or a part of it."),
  window: text("The window's title, or a part of it."),
  pid: whole("The app's process id.", 1),
};

export const roleFilter = {
  roles: list('Only these roles, such as button,link.'),
  ignore: list('Leave out these roles and what they hold; a group keeps its content.'),
};

export const matching = {
  caseSensitive: flag('Match case.'),
  regex: flag('Take the text as a JavaScript regular expression.'),
};

export const all = flag('Include what is off screen, and windows behind a modal dialog.');
