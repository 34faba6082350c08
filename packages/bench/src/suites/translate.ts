import { TRANSLATE } from '../contenders/names.ts';
import {
  formatjsTranslators,
  i18nextTranslators,
  keyfallTranslators,
  linguiTranslators,
  messageformatTranslators,
  type Translators,
} from '../contenders/translators.ts';
import type { Case, Contender, Suite } from '../harness/suite.ts';
import { CATALOG_FOLDER, CATALOG_MISSING } from '../workload/catalog.ts';
import type { MessageKind } from '../workload/messages.ts';
import { timedReads } from '../workload/replay.ts';

function translateCase(kind: MessageKind): Case {
  const using =
    (prepare: Translators): Contender =>
    async (seed) => {
      const workload = (await import('../workload/messages.ts')).messageWorkload(seed, CATALOG_FOLDER!, kind);
      const translators = await prepare(workload.catalogs);
      const locales = Uint8Array.from(workload.calls, ({ locale }) => locale);
      const values = workload.calls.map((call) => call.values);
      return timedReads(workload, (key, call) => translators[locales[call]!]!(key, values[call]));
    };
  const peers = {
    messageformat: using(messageformatTranslators),
    lingui: using(linguiTranslators),
    formatjs: using(formatjsTranslators),
    ...(kind !== 'plural' && { i18next: using(i18nextTranslators) }),
  };
  return {
    name: kind,
    unit: 'ns',
    contenders: { [TRANSLATE]: using(keyfallTranslators), ...peers },
    targets: { [TRANSLATE]: { beside: Object.keys(peers), timesFaster: 2 } },
  };
}

export const translate: Suite = {
  name: 'translate',
  title: "Formatting Overseerr's messages, beside the fastest peer",
  skipped: CATALOG_MISSING,
  cases: (['plain', 'interpolated', 'plural'] as const).map(translateCase),
};
