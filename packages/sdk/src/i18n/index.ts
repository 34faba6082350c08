export { inspectMessage } from '../messages/compile.ts';
export type { NamedFormats } from '../messages/message.ts';
export type { Syntax } from '../model/translations.ts';
export { createTranslator, type Translate, type Translator, type TranslatorOptions } from './translator.ts';
export type { TypedTranslate, TypedTranslator } from './typed.ts';
