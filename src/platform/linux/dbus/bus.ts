import type { Socket } from 'node:net';
import { createConnection, type DBusConnection, type Message, messageType } from 'dbus-native';
import type { Connection } from '../../../reopening.js';
import { DAEMON, DAEMON_PATH, HELLO, type Method } from './method.js';

export interface Reply {
  errorName?: string;
  signature?: string;
  body?: unknown[];
}

export const DISCONNECTED = 'org.freedesktop.DBus.Error.Disconnected';

/** One D-Bus socket, to a bus daemon or straight to an app. It never keeps the process alive by itself. */
export class Bus implements Connection {
  broken = false;
  onSignal: (() => void) | undefined;
  private readonly connection: DBusConnection;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private serial = 0;

  /** Calls can be made at once: they wait for the handshake. Throws if the address cannot be read. */
  constructor(address: string, kind: 'daemon' | 'direct') {
    this.connection = createConnection({ busAddress: address, authMethods: ['EXTERNAL'], fdTransport: false });
    (this.connection.stream as Socket).unref();
    this.connection.on('message', (message) => this.receive(message));
    for (const event of ['error', 'end', 'close']) this.connection.on(event, () => this.close());
    if (kind === 'daemon') this.send(DAEMON, DAEMON_PATH, HELLO, [], () => {});
  }

  /** `done` is called once, with the reply or with an error reply, unless `forget` gets the returned serial first. */
  send<Args extends unknown[]>(
    destination: string,
    path: string,
    method: Method<Args, unknown>,
    args: Args,
    done: (reply: Reply) => void,
  ): number {
    const serial = ++this.serial;
    if (this.broken) {
      queueMicrotask(() => done({ errorName: DISCONNECTED }));
      return serial;
    }
    const { member, signature } = method;
    this.connection.message({
      serial,
      destination,
      path,
      interface: method.interface,
      member,
      signature,
      body: method.body(args),
    });
    this.waiting.set(serial, done);
    return serial;
  }

  forget(serial: number): void {
    this.waiting.delete(serial);
  }

  close(): void {
    if (this.broken) return;
    this.broken = true;
    this.connection.stream.destroy();
    const waiting = [...this.waiting.values()];
    this.waiting.clear();
    for (const done of waiting) done({ errorName: DISCONNECTED });
    this.onSignal?.();
  }

  private receive(message: Message): void {
    if (message.type === messageType.signal) this.onSignal?.();
    const serial = message.replySerial ?? 0;
    const done = this.waiting.get(serial);
    this.waiting.delete(serial);
    done?.(message);
  }
}
