import { defineConfig } from 'tsdown';

export default defineConfig({
  entry: {
    main: 'src/main.ts',
  },
  loader: { '.sql': 'text' },
  dts: false,
});
