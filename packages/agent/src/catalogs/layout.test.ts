import { tagOf } from '@keyfall/sdk/internal';
import { expect, test } from 'vitest';
import { layoutOf, rareLanguageHint } from './layout.ts';

function found(path, extraLanguages = []) {
  const file = { path: `/project/${path}`, depth: path.split('/').length - 1 };
  const { locale, namespace, problem } = layoutOf(file, extraLanguages);
  return problem ? 'skipped' : locale ? `${tagOf(locale)}${namespace ? ` ${namespace}:` : ''}` : 'none';
}

test.for(
  Object.entries({
    'pt_BR.json': 'pt-BR',
    'pt-br.json': 'pt-BR',
    'zh_hant_tw.json': 'zh-Hant-TW',
    'es-419.yml': 'es-419',
    'sr@latin.po': 'sr-Latn',
    'sr_RS@latin/LC_MESSAGES/app.po': 'sr-Latn-RS',
    'de_DE.UTF-8/LC_MESSAGES/django.po': 'de-DE',
    'bci/LC_MESSAGES/django.po': 'bci',
    'messages.de.yml': 'de',
    'messages+intl-icu.pt_BR.yaml': 'pt-BR',
    'app_de.arb': 'de',
    'my_app_zh_Hans_CN.json': 'zh-Hans-CN',
    'Strings-EN.json': 'en',
    'de-admin.json': 'de',
    'my-plugin-de_DE.po': 'de-DE',
    'de/common.json': 'de common:',
    'de.common.json': 'de common:',
    'de/admin/users.json': 'de admin/users:',
    'de/hr/leave.json': 'de hr/leave:',
    'de/id.json': 'de id:',
    'de/sign-in.json': 'de sign-in:',
    'it/sign-in.json': 'it sign-in:',
    'de/sms.json': 'de sms:',
    'de/de.json': 'de',
    'pt/pt_BR.json': 'pt-BR',
    'de/messages.de.json': 'de',
    'modules/hr/en.json': 'en',
    'sms/de.json': 'de',
    'locales/bci.client.json': 'bci client:',
    'locales/zun/common.json': 'zun common:',
    'locales/app.config.json': 'none',
    'locales/old/de.json': 'de',
    'locales/api/errors.json': 'none',
    'bci.client.json': 'none',
    'no-data.json': 'none',
    'messages_de.properties': 'de',
    'messages_sr_RS_#Latn.properties': 'sr-Latn-RS',
    'de/acme/shop/messages.properties': 'none',
    'de/acme/messages_fr.properties': 'fr',
    'com/acme/io/messages.properties': 'none',
    'error_msg.properties': 'none',
    'messages_bci.properties': 'skipped',
    'messages_bci_CI.properties': 'skipped',
    'messages_de_DE_formal.properties': 'skipped',
    'ca@valencia/LC_MESSAGES/app.po': 'skipped',
    'de-CH-1996.json': 'skipped',
    'de/package.json': 'skipped',
    'application-it.properties': 'skipped',
  }),
)('%s gives %s', ([path, expected]) => {
  expect(found(path)).toBe(expected);
});

test('a rare language is named with its cure, which works', () => {
  expect(rareLanguageHint('/project/bci.client.json')).toContain('--languages bci');
  expect(rareLanguageHint('/project/app.json')).toBe('');
  expect(found('bci.client.json', ['bci'])).toBe('bci client:');
  expect(found('messages_bci.properties', ['bci'])).toBe('bci');
});

test('two plain locales in a path are refused, unless the folder itself was named', () => {
  expect(() => found('fr/de.json')).toThrow(/one locale as its folder and another as its name/);
  expect(layoutOf({ path: '/fr/de.json', depth: 0 }, []).locale).toEqual({ language: 'de' });
});

test('folders above the named one give no locale', () => {
  expect(layoutOf({ path: '/home/de/project/settings.json', depth: 0 }, [])).toEqual({});
});
