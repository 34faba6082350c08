import { bucket, connect } from '@keyfall/sdk';

export const settings = await connect({
  namespace: 'features',
  domains: ['plan', 'group', 'tenant'],
  create: true,
});

export function settingsFor({ id, plan }) {
  const share = settings.get('rollout/percent', 0, { plan });
  const group = bucket(id, 'new-checkout', { early: share, rest: 100 - share });
  return settings.view({ plan, group, tenant: id });
}

export async function startRollout() {
  await settings.set('checkout', 'old');
  await settings.set('checkout', 'new', { pattern: { group: 'early' } });
  await settings.set('checkout', 'old', { pattern: { tenant: 'acme' } });
  await settings.set('rollout/percent', 10);
}
