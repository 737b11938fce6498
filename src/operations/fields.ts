import * as z from 'zod/mini';

const LONGEST_TEXT = 10_000;
/** A day. Timers overflow at 24 days. */
const MOST_SECONDS = 86_400;

function optional<T extends z.ZodMiniType>(type: T, description: string): z.ZodMiniOptional<T> {
  return z.optional(type).check(z.describe(description));
}

export function requiredText(description: string): z.ZodMiniString<string> {
  return z.string().check(z.minLength(1), z.maxLength(LONGEST_TEXT), z.describe(description));
}

export function text(description: string): z.ZodMiniOptional<z.ZodMiniString<string>> {
  return optional(requiredText(description), description);
}

export function flag(description: string): z.ZodMiniOptional<z.ZodMiniBoolean<boolean>> {
  return optional(z.boolean(), description);
}

export function whole(description: string, least: number): z.ZodMiniOptional<z.ZodMiniNumberFormat> {
  return optional(z.int().check(z.gte(least)), description);
}

export function seconds(description: string, least = 0): z.ZodMiniOptional<z.ZodMiniNumber<number>> {
  return optional(z.number().check(z.gte(least), z.lte(MOST_SECONDS)), description);
}

export function list(description: string): z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniString<string>>> {
  return optional(z.array(z.string().check(z.maxLength(LONGEST_TEXT))).check(z.maxLength(200)), description);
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
