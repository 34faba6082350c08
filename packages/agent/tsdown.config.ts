import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    main: 'src/main.ts',
    database: 'src/database/open.ts',
    'compile-worker': 'src/feed/compile-worker.ts',
    'pglite-thread': 'src/database/pglite-thread.ts',
  },
  loader: { '.sql': 'text' },
  dts: false,
});
