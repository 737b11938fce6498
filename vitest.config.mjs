import { defineConfig } from 'vitest/config';

/** Real apps start slowly on a small machine, and one desktop at a time leaves them the cores. */
const onDesktop = { testTimeout: 180_000, hookTimeout: 180_000, fileParallelism: false };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts'],
          setupFiles: ['test/unit/seed.ts'],
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'desktop',
          include: ['test/{contract,desktop}/**/*.test.ts'],
          sequence: { groupOrder: 1 },
          ...onDesktop,
        },
      },
      {
        test: {
          name: 'soak',
          include: ['test/soak/**/*.test.ts'],
          sequence: { groupOrder: 2 },
          ...onDesktop,
          testTimeout: 900_000,
        },
      },
    ],
  },
});
