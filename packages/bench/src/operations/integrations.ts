import { deepEqual, equal } from 'node:assert/strict';
import { bucket } from '@keyfall/sdk';
import { createTranslator } from '@keyfall/sdk/i18n';
import { KeyfallBackend } from '@keyfall/sdk/i18next';
import { time, timeAsync, timeEach } from '../harness/time.ts';
import { keyCountOf } from '../stores/standard.ts';
import { connectTo, withService } from '../stores/store.ts';
import { keyAt, valueAt } from '../workload/standard.ts';
import { type Operation, repeated } from './service.ts';

/** No pattern has this language, so each key gets its default. */
const HEADER = 'de-AT,de;q=0.9';
const KEYS = Array.from({ length: 100 }, (_, number) => keyAt(number));
const VALUES = KEYS.map((_, number) => valueAt(number));

export const translate: Operation = async (_seed, store) => {
  const keyfall = await connectTo(store);
  const translator = createTranslator(keyfall);
  const translateAll = (): void => {
    for (const [index, key] of KEYS.entries()) equal(translator.for(HEADER)(key), VALUES[index]);
  };
  return { measure: () => time(translateAll, KEYS.length), close: () => keyfall.close() };
};

export const translateAfterEdit = repeated(({ keyfall }) => {
  const t = createTranslator(keyfall).for(HEADER);
  return async (timed) => {
    const [key, value] = [KEYS[0]!, VALUES[0]!];
    await keyfall.set(key, 'edited');
    deepEqual(await timed(() => KEYS.map((each) => t(each))), VALUES.with(0, 'edited'));
    await keyfall.set(key, value);
  };
});

export const evaluate: Operation = async (_seed, store) => {
  const { KeyfallProvider } = await import('@keyfall/sdk/openfeature');
  const keyfall = await connectTo(store);
  const provider = new KeyfallProvider(keyfall);
  const evaluateAll = async (): Promise<void> => {
    for (const [index, key] of KEYS.entries())
      equal((await provider.resolveStringEvaluation(key, '', { language: 'de' })).value, VALUES[index]);
  };
  return { measure: () => timeAsync(evaluateAll, KEYS.length), close: () => keyfall.close() };
};

export const bucketing: Operation = () => {
  const assignAll = (): void =>
    equal(new Set(KEYS.map((id) => bucket(id, 'salt', { old: 50, new: 50 }))).size, 2);
  return { measure: () => time(assignAll, KEYS.length) };
};

export const i18nextRead: Operation = (_seed, store) => ({
  measure: () =>
    timeEach(1, (timed) =>
      withService(store, async (texts) => {
        const backend = new KeyfallBackend();
        backend.init({}, { texts }, { defaultNS: 'translation' });
        const resources = await timed(
          () =>
            new Promise<object>((resolve) =>
              backend.read('en', 'translation', (_error, read) => resolve(read)),
            ),
        );
        equal(Object.keys(resources).length, keyCountOf(store));
      }),
    ),
});
