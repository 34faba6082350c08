import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: ['src/main.ts', 'src/guard.ts', 'src/worker.ts', 'src/observer.ts', 'src/plain-server.ts'],
  dts: false,
});
