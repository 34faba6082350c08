export { type ErrorData, errorFromData, errorToData, KeyfallError, toKeyfallError } from './model/errors.ts';
export { checkSocketPath, defaultDataDir, resolveSocketPath } from './protocol/socket-path.ts';
