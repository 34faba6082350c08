export { type ErrorData, errorFromData, errorToData, KeyfallError, toKeyfallError } from './model/errors.ts';
