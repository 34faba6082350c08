export { KeyfallBackend, type KeyfallBackendOptions } from './backend.ts';
