// Prints the controls of every window that has a tree. Usage: node library.mjs
import { createCwu } from 'cwu';

const cwu = createCwu();
const { windows } = await cwu.list();
for (const { pid, title } of windows.filter(({ tree }) => tree === 'yes')) {
  const { controls } = await cwu.clickable({ pid, window: title || undefined });
  console.log(JSON.stringify({ title, controls: controls.map(({ name }) => name) }));
}
