// xa11y's library, reading the app's tree once for each line on standard input.
import { createInterface } from 'node:readline';
import xa11y from '@crowecawcaw/xa11y';

const app = await xa11y.App.byName(process.argv[2]);
for await (const _ of createInterface({ input: process.stdin })) {
  const started = performance.now();
  const text = await app.dump();
  console.log(JSON.stringify({ ms: performance.now() - started, nodes: text.split('\n').length }));
}
