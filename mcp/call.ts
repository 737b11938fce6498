import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { CwuError } from '../src/errors.js';
import type { Query, Stream } from '../src/operations/define.js';
import { coerce } from '../src/operations/input.js';
import { errorDetails, type Output, present } from '../src/operations/present.js';
import type { Desktop } from '../src/runtime/desktop.js';
import { PLAIN } from '../src/tree/render.js';
import { estimateTokens, plural, sliceWhole } from '../src/tree/text.js';

/** Clients give up on a call at 60 s, and warn about a result at 10,000 tokens. A last read may follow the 45 s. */
const LIMITS = { seconds: 45, tokens: 8000 };
/** Clients drop a result at 25,000 tokens. Only a caller that names its own budget gets more than this. */
const MOST_TOKENS = 10_000;

function textResult(lines: string[], isError: boolean): CallToolResult {
  return { content: [{ type: 'text', text: lines.join('\n') }], isError };
}

/** Runs an operation for a client. Some clients show nothing but text blocks, so errors are text too. */
export async function callTool(
  desktop: Desktop,
  operation: Query | Stream,
  args: Record<string, unknown>,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const input = coerce(operation, args);
  const lines: string[] = [];
  const notes: string[] = [];
  let room = input.maxTokens === undefined ? MOST_TOKENS : Infinity;
  let dropped = 0;
  const output: Output = {
    paint: PLAIN,
    write(more): void {
      for (const line of more) {
        const cost = room < Infinity ? estimateTokens(line) : 0;
        if (cost <= room) lines.push(line);
        else {
          // A character takes at most one token, by the same estimate.
          if (room > 0) lines.push(`${sliceWhole(line, 0, room)}…`);
          dropped++;
        }
        room -= cost;
      }
    },
    note: (text) => notes.push(`(${text})`),
  };
  try {
    await present(desktop, operation, input, output, { signal, limits: LIMITS });
    if (dropped > 0)
      notes.push(`(${plural(dropped, 'line')} cut at ${MOST_TOKENS} tokens; ask for less, or use read with maxTokens)`);
    return textResult([...lines, ...notes], false);
  } catch (thrown) {
    const error = CwuError.from(thrown);
    return textResult(
      [...lines, `error ${error.code} (${error.delivery}): ${error.message}`, ...errorDetails(error)],
      true,
    );
  }
}
