// Each library is imported on demand, and set up as its own documentation recommends for speed.
import type { Translator } from '@keyfall/sdk/i18n';
import type { MessageValues, MessageWorkload } from '../workload/messages.ts';

export type Translate = (key: string, values: MessageValues | undefined) => unknown;

/** Gives a function for each of the workload's catalogs. */
export type Translators = (catalogs: MessageWorkload['catalogs']) => Promise<Translate[]>;

function mapTexts<Result>(
  texts: Record<string, string>,
  convert: (text: string) => Result,
): Record<string, Result> {
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, convert(text)]));
}

export async function keyfallTranslator(catalogs: MessageWorkload['catalogs']): Promise<Translator> {
  const [{ inMemory }, { createTranslator }] = await Promise.all([
    import('@keyfall/sdk'),
    import('@keyfall/sdk/i18n'),
  ]);
  const entries = catalogs.flatMap(({ locale, texts }) => {
    const pattern = locale === 'en' ? '*' : locale.replace(/-([A-Z]{2})$/, '|$1');
    return Object.entries(texts).map(([key, value]) => ({ key, pattern, value }));
  });
  const domains = ['language', 'country'].map((name) => ({ name, ignoreCase: true }));
  return createTranslator(inMemory({ domains, entries }));
}

export const keyfallTranslators: Translators = async (catalogs) => {
  const translator = await keyfallTranslator(catalogs);
  return catalogs.map(({ locale }) => translator.for(locale));
};

export const messageformatTranslators: Translators = async (catalogs) => {
  const { default: MessageFormat } = await import('@messageformat/core');
  return catalogs.map(({ locale, texts }) => {
    const compiler = new (MessageFormat as unknown as typeof MessageFormat.default)(locale, {
      strictPluralKeys: false,
    });
    const compiled = mapTexts(texts, (text) => compiler.compile(text));
    return (key, values) => compiled[key]!(values);
  });
};

export const linguiTranslators: Translators = async (catalogs) => {
  const [{ setupI18n }, { compileMessage }] = await Promise.all([
    import('@lingui/core'),
    import('@lingui/message-utils/compileMessage'),
  ]);
  return catalogs.map(({ locale, texts }) => {
    const i18n = setupI18n({
      locale,
      messages: { [locale]: mapTexts(texts, (text) => compileMessage(text)) },
    });
    return (key, values) => i18n._(key, values);
  });
};

export const formatjsTranslators: Translators = async (catalogs) => {
  const [{ createIntl, createIntlCache }, { parse }] = await Promise.all([
    import('@formatjs/intl'),
    import('@formatjs/icu-messageformat-parser'),
  ]);
  const cache = createIntlCache();
  return catalogs.map(({ locale, texts }) => {
    const intl = createIntl({ locale, messages: mapTexts(texts, (text) => parse(text)) }, cache);
    return (id, values) => intl.formatMessage({ id }, values);
  });
};

/** Only for texts without plurals, which its syntax cannot hold inside one message. */
export const i18nextTranslators: Translators = async (catalogs) => {
  const { createInstance } = await import('i18next');
  const resources = Object.fromEntries(
    catalogs.map(({ locale, texts }) => [
      locale,
      { translation: mapTexts(texts, (text) => text.replace(/\{\s*([^{}\s]+)\s*\}/g, '{{$1}}')) },
    ]),
  );
  const instance = createInstance();
  await instance.init({
    resources,
    fallbackLng: false,
    keySeparator: false,
    nsSeparator: false,
    interpolation: { escapeValue: false },
  });
  return catalogs.map(({ locale }) => instance.getFixedT(locale) as Translate);
};
