import { defineConfig } from 'vitest/config';

// These install from the registry, so `npm test` leaves them out. Run them with `npm run test:install`.
export default defineConfig({
  test: {
    include: ['test/install/*.check.ts'],
    testTimeout: 120_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true },
  },
});
