import { connect } from '@keyfall/sdk';

const SHARED = Symbol.for('my-service.settings');

globalThis[SHARED] ??= connect({ namespace: 'settings' }).catch((error) => {
  // The next reload tries again.
  delete globalThis[SHARED];
  throw error;
});

export const settings = await globalThis[SHARED];
