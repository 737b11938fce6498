import { build } from 'esbuild';

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  external: ['koffi', 'sharp'],
  logLevel: 'warning',
  supported: { 'dynamic-import': false },
};
await build({ ...shared, entryPoints: { cli: 'commands/main.ts', index: 'src/index.ts' }, outdir: 'dist' });
