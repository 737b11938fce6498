import { createConnection, Socket } from 'node:net';
import { loadLibc } from '../libc.js';

const AF_UNIX = 1;
const SOCK_STREAM = 1;
const SOCK_NONBLOCK = 0o4000;
const SOCK_CLOEXEC = 0o2000000;

/** Node 20 pads an abstract socket's name with zeros, which makes it another name, so libc connects to these. */
async function connectAbstract(name: string): Promise<Socket> {
  const libc = await loadLibc();
  const fd = libc.socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const address = Buffer.concat([Buffer.of(AF_UNIX, 0, 0), Buffer.from(name)]);
  if (libc.connect(fd, address, address.length) === 0) return new Socket({ fd });
  libc.close(fd);
  throw new Error(`Nothing listens at @${name}`);
}

/**
 * Connects to a D-Bus address. Only Unix sockets are taken: apps supply addresses too, and the other kinds would let
 * one make cwu run a program or open a network connection.
 */
export async function connectTo(address: string): Promise<Socket> {
  const [, kind, name] = /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  if (!name) throw new Error(`${address} names no Unix socket`);
  return kind === 'path'
    ? createConnection({ path: decodeURIComponent(name) })
    : connectAbstract(decodeURIComponent(name));
}
