import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Ledger } from '../input/hands.js';
import type { Button, Platform } from '../platform/ports.js';

const FORMAT = 'held-v1.json';
export const HOLD_SECONDS = 60;

function stored(): z.ZodMiniType<Held> {
  const button = z.enum(['left', 'middle', 'right']);
  return z.object({
    busy: z.optional(z.object({ buttons: z.array(button), leftover: z.string() })),
    hold: z.optional(z.object({ button, until: z.number() })),
  });
}

interface Held {
  /** An action is under way, or its process died. */
  busy?: { buttons: Button[]; leftover: string };
  /** A button that `mouse down` left down on purpose. */
  hold?: { button: Button; until: number };
}

/** What is down, on disk, so that the next action can release what a dead process left. Only the lock's owner uses it. */
export class HeldRecord implements Ledger {
  private readonly path: string;
  private held: Held;

  constructor(stateDir: string) {
    this.path = join(stateDir, FORMAT);
    this.held = this.read();
  }

  get hold(): Button | undefined {
    return this.held.hold?.button;
  }

  setHold(button: Button | undefined): void {
    this.write({ ...this.held, hold: button && { button, until: Date.now() + HOLD_SECONDS * 1000 } });
  }

  note(change: Partial<Held['busy']>): void {
    this.write({ ...this.held, busy: { buttons: [], leftover: '', ...this.held.busy, ...change } });
  }

  /** The action has released all that it pressed. */
  settle(): void {
    if (this.held.busy) this.write({ hold: this.held.hold });
  }

  /** Releases what a dead process left down, and a deliberate hold that has expired. */
  async recover({ input }: Platform): Promise<void> {
    const { busy, hold } = this.held;
    const expired = hold && hold.until < Date.now();
    if (!busy && !expired) return;
    const session = await input.open(() => {});
    for (const button of [...(busy?.buttons ?? []), ...(expired ? [hold.button] : [])]) session.button(button, false);
    await session.close();
    if (busy) await input.recover(busy.leftover);
    this.write({ hold: expired ? undefined : hold });
  }

  private read(): Held {
    try {
      return z.parse(stored(), JSON.parse(readFileSync(this.path, 'utf8')));
    } catch (error) {
      // A damaged record was cut short by a death, after which anything may be down.
      const absent = error instanceof Error && 'code' in error && error.code === 'ENOENT';
      return absent ? {} : { busy: { buttons: ['left', 'middle', 'right'], leftover: '' } };
    }
  }

  private write(held: Held): void {
    this.held = held;
    if (held.busy || held.hold) writeFileSync(this.path, JSON.stringify(held), { mode: 0o600 });
    else rmSync(this.path, { force: true });
  }
}
