import type { Command } from 'commander';
import { addExamples, withDesktop } from './operation.js';

export function declareMcp(command: Command): void {
  addExamples(command, ['cwu mcp', 'cwu desktop -- cwu mcp']).action(async () => {
    const { serve } = await import('../mcp/server.js');
    await withDesktop(serve);
  });
}
