import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    index: 'src/index.ts',
    internal: 'src/internal.ts',
    i18n: 'src/i18n/index.ts',
    i18next: 'src/i18next/index.ts',
    openfeature: 'src/openfeature/index.ts',
  },
  format: ['esm', 'cjs'],
  dts: true,
});
