/** A D-Bus method, typed once. A reply that does not have the declared type counts as no answer. */
export interface Method<Args extends unknown[], Result> {
  readonly interface: string;
  readonly member: string;
  readonly signature: string;
  /** The arguments, where they never vary. */
  readonly body?: unknown[];
  /** Never set: it only ties `Args` to the method. */
  readonly args?: Args;
  result(signature: string, body: unknown[]): Result | undefined;
}

const PROPERTIES = 'org.freedesktop.DBus.Properties';

/** A method whose result is its one return value, or the list of them if `returns` has several. */
export function method<Args extends unknown[], Result>(
  name: string,
  member: string,
  signature: string,
  returns: string,
): Method<Args, Result> {
  return {
    interface: name,
    member,
    signature,
    result: (got, body) => (got === returns ? ((body.length === 1 ? body[0] : body) as Result) : undefined),
  };
}

export function property<Result>(
  name: string,
  key: string,
  type: 'string' | 'number' | 'boolean' | 'object',
): Method<[], Result> {
  return {
    interface: PROPERTIES,
    member: 'Get',
    signature: 'ss',
    body: [name, key],
    result: (_, body) => (typeof body[0] === type ? (body[0] as Result) : undefined),
  };
}

export function allProperties<Result>(name: string): Method<[], Partial<Result>> {
  return { ...method<[], Partial<Result>>(PROPERTIES, 'GetAll', 's', 'a{sv}'), body: [name] };
}

export const SET_PROPERTY = method<[name: string, key: string, value: [signature: string, value: unknown]], []>(
  PROPERTIES,
  'Set',
  'ssv',
  '',
);

export const DAEMON = 'org.freedesktop.DBus';
export const DAEMON_PATH = '/org/freedesktop/DBus';
export const HELLO = method<[], string>(DAEMON, 'Hello', '', 's');
export const GET_ID = method<[], string>(DAEMON, 'GetId', '', 's');
export const ADD_MATCH = method<[rule: string], []>(DAEMON, 'AddMatch', 's', '');
export const GET_PID = method<[name: string], number>(DAEMON, 'GetConnectionUnixProcessID', 's', 'u');
