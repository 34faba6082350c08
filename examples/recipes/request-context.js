import { AsyncLocalStorage } from 'node:async_hooks';
import { connect } from '@keyfall/sdk';

export const settings = await connect({ namespace: 'settings' });

/** Holds the domain values of the request under way. */
export const context = new AsyncLocalStorage();

const resolver = { getDomainValue: (domain) => context.getStore()?.[domain] };

export const setting = (key, fallback) => settings.get(key, fallback, resolver);
