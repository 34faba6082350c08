import { defineConfig } from 'tsdown';

// Node 20 runs no TypeScript. The output is as deep as test/support, which finds the root from its own path.
export default defineConfig({
  entry: 'soak.ts',
  outDir: '../dist',
  platform: 'node',
  fixedExtension: false,
  tsconfig: false,
  dts: false,
  deps: { neverBundle: ['@keyfall/sdk', 'pg'] },
});
