import type { Command } from 'commander';
import { Deadline } from '../src/deadline.js';
import { EXIT_CODES } from '../src/errors.js';
import { diagnose } from '../src/runtime/doctor.js';
import { addExamples, withDesktop } from './operation.js';
import { formatJson, writeLines } from './terminal.js';

export function declareDoctor(command: Command): void {
  addExamples(command.option('--json', 'Give JSON.'), ['cwu doctor']).action(async ({ json }: { json?: boolean }) => {
    const checks = await withDesktop((desktop) => diagnose(desktop, Deadline.none()));
    const ok = checks.every(({ status }) => status !== 'fail');
    const lines = checks.flatMap(({ name, status, detail, hint }) => [
      `${status.padEnd(5)} ${name}: ${detail}`,
      ...(hint ? [`      ${hint}`] : []),
    ]);
    await writeLines(json ? [formatJson({ ok, checks })] : lines);
    process.exitCode = ok ? 0 : EXIT_CODES.unavailable;
  });
}
