import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';

/**
 * Ref numbers that last across commands, with no lock.
 *
 * The store is a series of append-only segments named `FIRST.log`. Each line, `COUNT OWNER KEY...`, claims the next
 * COUNT numbers, so its numbers follow from its place in the file, which no later write can change. A writer appends
 * and then reads back where its line landed. If two claim one key, the earlier line holds. Lines after the one that
 * fills a segment are void, and their writers try again in the next. Old segments are deleted: their numbers go stale,
 * and are never given out again.
 */

const FORMAT = 'refs-v1';

export interface RefLimits {
  /** Numbers in a segment. */
  segment: number;
  /** Segments that are kept. */
  kept: number;
}

const LIMITS: RefLimits = { segment: 50_000, kept: 4 };

interface Claim {
  first: number;
  count: number;
  owner: string;
  keys: string;
}

interface Segment {
  first: number;
  /** The number that the next claim gets. */
  next: number;
  bytesRead: number;
  claims: Claim[];
}

export class RefStore {
  private readonly dir: string;
  private segments: Segment[] = [];
  /** Only the owners that were asked for are indexed. */
  private readonly numbers = new Map<string, Map<string, number>>();

  constructor(
    stateDir: string,
    private readonly limits: RefLimits = LIMITS,
  ) {
    this.dir = join(stateDir, FORMAT);
  }

  /** The number of each key, giving new ones in order. Neither `owner` nor a key may hold white space. */
  assign(owner: string, keys: readonly string[]): number[] {
    for (let attempt = 0; attempt < 100; attempt++) {
      this.refresh();
      const numbers = this.indexOf(owner);
      const missing = new Set(keys.filter((key) => !numbers.has(key)));
      if (missing.size === 0) return keys.map((key) => numbers.get(key) ?? 0);
      // The first newline ends whatever a writer that was killed has left.
      this.append(`\n${missing.size} ${owner} ${[...missing].join(' ')}\n`);
    }
    throw new Error(`${this.dir} does not keep what is written to it`);
  }

  /** The owner that `ref` was given to, if the store still knows. */
  ownerOf(ref: number): string | undefined {
    this.refresh();
    return this.segments
      .flatMap((segment) => segment.claims)
      .find(({ first, count }) => ref >= first && ref < first + count)?.owner;
  }

  private isFull(segment: Segment): boolean {
    return segment.next - segment.first >= this.limits.segment;
  }

  private pathOf(first: number): string {
    return join(this.dir, `${first}.log`);
  }

  private indexOf(owner: string): Map<string, number> {
    let numbers = this.numbers.get(owner);
    if (!numbers) {
      numbers = new Map();
      this.numbers.set(owner, numbers);
      for (const { claims } of this.segments) for (const claim of claims) if (claim.owner === owner) this.index(claim);
    }
    return numbers;
  }

  private index({ first, owner, keys }: Claim): void {
    const numbers = this.numbers.get(owner);
    if (!numbers) return;
    for (const [at, key] of keys.split(' ').entries()) if (!numbers.has(key)) numbers.set(key, first + at);
  }

  private list(): number[] {
    mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    return readdirSync(this.dir)
      .flatMap((name) => (/^\d{1,15}\.log$/.test(name) ? Number.parseInt(name, 10) : []))
      .sort((a, b) => a - b);
  }

  /** Catches up with what this and other processes have written. */
  private refresh(): void {
    const firsts = this.list().slice(-this.limits.kept);
    const kept = this.segments.filter(({ first }) => firsts.includes(first));
    if (kept.length < this.segments.length) this.numbers.clear();
    this.segments = firsts.map(
      (first) => kept.find((segment) => segment.first === first) ?? { first, next: first, bytesRead: 0, claims: [] },
    );
    for (const segment of this.segments) if (!this.isFull(segment)) this.readOn(segment);
  }

  private readOn(segment: Segment): void {
    const fresh = this.withFile(segment.first, constants.O_RDONLY, (file) => {
      const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - segment.bytesRead));
      return bytes.toString('latin1', 0, readSync(file, bytes, 0, bytes.length, segment.bytesRead));
    });
    const whole = fresh?.slice(0, fresh.lastIndexOf('\n') + 1) ?? '';
    segment.bytesRead += whole.length;
    for (const line of whole.split('\n')) {
      const [head, count, owner] = /^(\d{1,7}) (\S+) /.exec(line) ?? [];
      if (!head || !owner || this.isFull(segment)) continue;
      const claim = { first: segment.next, count: Number(count), owner, keys: line.slice(head.length) };
      segment.next += claim.count;
      segment.claims.push(claim);
      this.index(claim);
    }
  }

  private append(line: string): void {
    const last = this.segments.at(-1);
    const rolls = !last || this.isFull(last);
    const first = rolls ? (last?.next ?? 1) : last.first;
    this.withFile(first, constants.O_WRONLY | constants.O_APPEND | (rolls ? constants.O_CREAT : 0), (file) =>
      writeSync(file, line),
    );
    if (rolls) for (const old of this.list().slice(0, -this.limits.kept)) rmSync(this.pathOf(old), { force: true });
  }

  /** Undefined if another process has just deleted the segment. */
  private withFile<T>(first: number, flags: number, use: (file: number) => T): T | undefined {
    let file: number | undefined;
    try {
      file = openSync(this.pathOf(first), flags, 0o600);
      return use(file);
    } catch (error) {
      if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return undefined;
      throw error;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }
}
