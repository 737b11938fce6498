import type { Command } from 'commander';
import { readSettings } from '../src/settings.js';
import { addExamples } from './operation.js';

export function declareMcp(command: Command): void {
  addExamples(command, ['cwu mcp', 'cwu desktop -- cwu mcp']).action(async () => {
    const settings = readSettings(process.env);
    const { serve } = await import('../mcp/server.js');
    await serve(process.env, settings);
  });
}
