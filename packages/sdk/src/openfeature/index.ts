export { KeyfallProvider, type KeyfallProviderOptions } from './provider.ts';
