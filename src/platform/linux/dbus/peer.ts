import { CwuError } from '../../../errors.js';
import { type Bus, DISCONNECTED, type Listener, type Reply } from './bus.js';
import type { Method } from './method.js';
import { callEncoder } from './wire.js';

/** How long a peer may stay silent while it owes replies. The bus's own limit is five minutes. */
const PATIENCE_MS = 4000;
/** Enough to keep an app busy, and few enough that it draws a frame between batches. */
const LARGEST_BATCH = 512;
const ENOUGH_IN_FLIGHT = 12;
const CALLS_PER_WRITE = 64;

const GONE: ReadonlySet<string> = new Set([
  DISCONNECTED,
  'org.freedesktop.DBus.Error.NoReply',
  'org.freedesktop.DBus.Error.ServiceUnknown',
]);

interface Call {
  path: string;
  method: Method<unknown[], unknown>;
  args: unknown[];
  resolve(result: unknown): void;
  reject(error: CwuError): void;
}

/** One program at the other end of a bus. Its calls are pipelined, and fail together if it falls silent or quits. */
export class Peer implements Listener {
  private readonly encoders = new Map<Call['method'], ReturnType<typeof callEncoder>>();
  private readonly inFlight = new Map<number, Call>();
  private queue: Call[] = [];
  private sending = false;
  private timer: NodeJS.Timeout | undefined;
  private heard = false;
  private silentMs = 0;

  /**
   * `subject` starts the sentence of an error about this peer. `ping` is for a peer that answers in order but may
   * never answer some calls: it is a call that the peer always answers.
   */
  constructor(
    readonly bus: Bus,
    private readonly name: string,
    private readonly subject: string,
    private readonly ping?: { path: string; method: Method<[], unknown> },
  ) {}

  /** Undefined if the peer refuses the call, as it does for an element that has gone or lacks the interface. */
  call<Args extends unknown[], Result>(
    path: string,
    method: Method<Args, Result>,
    ...args: Args
  ): Promise<Result | undefined> {
    return new Promise((resolve, reject) => {
      this.queue.push({ path, method, args, resolve, reject });
      this.sendSoon();
    });
  }

  receive(serial: number, { errorName, signature = '', body = [] }: Reply): void {
    const call = this.inFlight.get(serial);
    if (!call) return;
    if (errorName && GONE.has(errorName)) {
      this.fail(new CwuError('app_gone', `${this.subject} has quit.`));
      return;
    }
    this.heard = true;
    this.inFlight.delete(serial);
    call.resolve(errorName ? undefined : call.method.result(signature, body));
    if (this.queue.length > 0) this.sendSoon();
    else if (this.inFlight.size === 0) this.timer?.unref();
  }

  /** A write costs as much as a call does, so calls gather until the peer is about to run out of work. */
  private sendSoon(): void {
    if (this.sending || this.inFlight.size > ENOUGH_IN_FLIGHT) return;
    this.sending = true;
    setImmediate(() => {
      this.sending = false;
      // The peer starts on the first calls while the later ones are encoded.
      const calls = this.queue.splice(0, LARGEST_BATCH);
      for (let at = 0; at < calls.length; at += CALLS_PER_WRITE) this.send(calls.slice(at, at + CALLS_PER_WRITE));
    });
  }

  private send(calls: Call[]): void {
    this.timer = (this.timer ?? this.watchForSilence()).ref();
    let bytes = '';
    for (const call of calls) {
      let encode = this.encoders.get(call.method);
      if (!encode) {
        encode = callEncoder(this.name, call.method);
        this.encoders.set(call.method, encode);
      }
      const serial = this.bus.expect(this);
      this.inFlight.set(serial, call);
      bytes += encode(serial, call.path, call.args);
    }
    this.bus.write(bytes);
  }

  /** Counts ticks, not the clock, so that a stall of this process is not held against the peer. */
  private watchForSilence(): NodeJS.Timeout {
    const TICK_MS = 250;
    this.silentMs = 0;
    this.heard = false;
    return setInterval(() => {
      if (this.inFlight.size === 0) return this.stopWatching();
      this.silentMs = this.heard ? 0 : this.silentMs + TICK_MS;
      this.heard = false;
      if (this.silentMs === TICK_MS) this.dropUnanswered();
      if (this.silentMs >= PATIENCE_MS) this.fail(new CwuError('not_responding', `${this.subject} is not responding.`));
    }, TICK_MS);
  }

  /** Once the ping is answered, the calls from before it never will be, and count as refused. */
  private dropUnanswered(): void {
    if (!this.ping) return;
    const earlier = [...this.inFlight.keys()];
    const refuseEarlier = (): void => {
      for (const serial of earlier) {
        this.bus.forget(serial);
        this.receive(serial, { errorName: 'no reply' });
      }
    };
    this.send([{ ...this.ping, args: [], resolve: refuseEarlier, reject: () => {} }]);
  }

  private stopWatching(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private fail(error: CwuError): void {
    for (const serial of this.inFlight.keys()) this.bus.forget(serial);
    for (const call of [...this.inFlight.values(), ...this.queue]) call.reject(error);
    this.inFlight.clear();
    this.queue = [];
    this.stopWatching();
  }
}
