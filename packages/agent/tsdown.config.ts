import { defineConfig } from 'tsdown';

export default defineConfig([
  {
    entry: {
      main: 'src/main.ts',
      database: 'src/database/open.ts',
      'compile-worker': 'src/feed/compile-worker.ts',
      'configuration-worker': 'src/interfaces/http/nodes/configuration-worker.ts',
      'schema-worker': 'src/schemas/schema-worker.ts',
      'pglite-thread': 'src/database/pglite-thread.ts',
    },
    loader: { '.sql': 'text' },
    dts: false,
  },
  {
    entry: 'console/main.tsx',
    outDir: 'dist/console',
    platform: 'browser',
    target: 'es2023',
    tsconfig: 'console/tsconfig.json',
    minify: true,
    dts: false,
    copy: [
      'console/public/*',
      ...['preact', 'eventsource-parser'].map((name) => ({
        from: `node_modules/${name}/LICENSE`,
        rename: `${name}.LICENSE`,
      })),
    ],
  },
]);
