import type { Command } from 'commander';
import { readSettings } from '../src/settings.js';
import { addExamples } from './operation.js';

export function declareMcp(command: Command): void {
  command.addOption(
    command
      .createOption('--tools <set>', 'A tool for each operation, or the 22 pixel tools that models are trained on.')
      .choices(['default', 'pixel'])
      .default('default'),
  );
  addExamples(command, ['cwu mcp', 'cwu desktop -- cwu mcp --tools pixel']).action(
    async ({ tools }: { tools: 'default' | 'pixel' }) => {
      const settings = readSettings(process.env);
      const { serve } = await import('../mcp/server.js');
      await serve(process.env, settings, tools);
    },
  );
}
