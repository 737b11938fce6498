// xa11y's library, reading the app's tree once for each line on standard input. A selector there is pressed first.
import { createInterface } from 'node:readline';
import xa11y from '@crowecawcaw/xa11y';

const app = await xa11y.App.byName(process.argv[2]);
for await (const job of createInterface({ input: process.stdin })) {
  const started = performance.now();
  if (job !== 'all') await app.locator(job).press();
  const text = await app.dump();
  console.log(JSON.stringify({ ms: performance.now() - started, nodes: text.split('\n').length }));
}
