import type { Entry } from '@keyfall/sdk/internal';
import type { VNode } from 'preact';
// The SDK's entry points need Node, while this file runs anywhere.
import { type InputPlace, typedInputToJson } from '../../../sdk/src/model/typed-input.ts';
import type { NamespaceSummary } from '../../src/operations/namespaces.ts';
import type { Api } from '../api.ts';

const READINGS = {
  typed: "The type of the key's schema or default",
  text: 'Text',
  json: 'JSON: a number, true, false, null, a list or an object',
};

/** How the editor's text becomes a value. */
export type Reading = keyof typeof READINGS;

export function ReadingChoice({
  value,
  onChange,
}: {
  value: Reading;
  onChange(value: Reading): void;
}): VNode {
  return (
    <label class="field">
      <span>Read it as</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value as Reading)}>
        {Object.entries(READINGS).map(([reading, label]) => (
          <option key={reading} value={reading}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

/** JSON goes as it was typed, so that the agent can refuse a number that parsing would round. */
export async function inputToJson(
  text: string,
  reading: Reading,
  address: Pick<InputPlace, 'key' | 'pattern' | 'changeSet'>,
  api: Api,
  namespace: string,
): Promise<string> {
  if (reading === 'text') return JSON.stringify(text);
  if (reading === 'json') return checkJson(text);
  const { key } = address;
  // Read now, since the dialog may have been open for long. A key comes first among those that start with it.
  const [page, { namespaces }] = await Promise.all([
    api.call<{ entries: Entry[] }>('entries', { query: { glob: key.endsWith('*') ? `${key}*` : key } }),
    api.root.call<{ namespaces: NamespaceSummary[] }>('namespaces'),
  ]);
  const entries = page.entries.filter((entry) => entry.key === key);
  const schemas = namespaces.find(({ name }) => name === namespace)?.schemas ?? {};
  return typedInputToJson(
    text,
    { ...address, entries, schemas },
    'To store another type, choose it under "Read it as".',
  );
}

function checkJson(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch (cause) {
    throw new Error(`The value is not JSON. ${(cause as Error).message}`, { cause });
  }
}
