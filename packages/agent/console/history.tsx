import type { HistoryRecord } from '@keyfall/sdk';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RollbackPreview } from '../src/operations/rollback.ts';
import { useLoad, useWorkspace } from './hooks.ts';
import { Check, count, Dialog, Head, Pattern, Problem, Value } from './parts.tsx';
import { linkTo, type Route } from './route.ts';

export function History({ route }: { route: Route }): VNode {
  return <Records key={route.key} name={route.key} />;
}

function Records({ name }: { name: string | undefined }): VNode {
  const { api, namespace, role, changes } = useWorkspace();
  /** Where each page after the first starts. */
  const [starts, setStarts] = useState<string[]>([]);
  const [undone, setUndone] = useState<HistoryRecord | undefined>(undefined);
  const { data, error } = useLoad(() => {
    const query = { key: name, before: starts.at(-1) };
    return api.call<{ records: HistoryRecord[]; next?: string }>('history', { query });
  }, [starts, changes]);

  return (
    <main class="page">
      <div class="toolbar">
        <h2>
          History of <bdi class={name && 'key'}>{name ?? namespace.name}</bdi>
        </h2>
        {name && <a href={linkTo({ namespace: namespace.name, view: 'history' })}>All keys</a>}
        <button type="button" disabled={starts.length === 0} onClick={() => setStarts(starts.slice(0, -1))}>
          Newer
        </button>
        <button
          type="button"
          disabled={!data?.next || data.next === starts.at(-1)}
          onClick={() => setStarts([...starts, data!.next!])}
        >
          Older
        </button>
      </div>
      <Problem error={error} />
      <table>
        <Head columns={['Entry', 'Before', 'After', 'Change']} />
        <tbody>
          {data?.records.map((record) => (
            <tr key={`${record.revision}\0${identityOf(record)}`}>
              <td>
                <Subject change={record} href={linkTo({ namespace: namespace.name, key: record.key })} />
              </td>
              <td class="before">
                <Value value={record.oldValue} />
              </td>
              <td class="after">
                <Value value={record.newValue} />
              </td>
              <td>
                <div class="toolbar">
                  <div class="grow">
                    <bdi>{record.actor}</bdi>
                    <p class="hint">
                      #{record.revision} ·{' '}
                      {new Date(record.time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
                    </p>
                    <p class="hint" dir="auto">
                      {record.message}
                    </p>
                  </div>
                  {(record.setting ? role === 'admin' : role !== 'read') && (
                    <button type="button" onClick={() => setUndone(record)}>
                      Roll back…
                    </button>
                  )}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {data?.records.length === 0 && <p class="empty">The history holds no change.</p>}
      {undone && <Rollback record={undone} onClose={() => setUndone(undefined)} />}
    </main>
  );
}

type Change = Pick<HistoryRecord, 'key' | 'pattern' | 'changeSet' | 'setting' | 'domain' | 'child'>;

const SETTINGS = {
  sourceLanguage: 'The source language',
  locales: 'The locales',
  syntaxes: 'The syntaxes',
  pluralForms: 'The plural rules',
};

function identityOf({ key, pattern, changeSet, setting, domain, child }: Change): string {
  return [key, pattern, changeSet, setting, domain, child].join('\0');
}

/** The entry or the setting that a change is to. */
function Subject({ change, href }: { change: Change; href?: string }): VNode {
  const { key, setting, domain, child } = change;
  if (setting)
    return <bdi>{setting === 'parents' ? `The parent of ${domain}=${child}` : SETTINGS[setting]}</bdi>;
  return (
    <>
      <a class="key" dir="auto" href={href}>
        {key}
      </a>{' '}
      <Pattern {...change} />
    </>
  );
}

function Rollback({ record, onClose }: { record: HistoryRecord; onClose(): void }): VNode {
  const { api, role, changes, announce } = useWorkspace();
  const [isWhole, setWhole] = useState(record.setting !== undefined);
  const target = { revision: record.revision - 1, key: isWhole ? undefined : record.key };
  const { data, error } = useLoad(async () => {
    const body = { ...target, dryRun: true };
    return { isWhole, ...(await api.call<RollbackPreview>('rollback', { method: 'POST', body })) };
  }, [isWhole, changes]);
  const preview = data?.isWhole === isWhole && !error ? data : undefined;
  const total = Object.values(preview?.counts ?? {}).reduce((sum, each) => sum + each, 0);
  const rollBack = async (): Promise<boolean> => {
    await api.call('rollback', { method: 'POST', body: { ...target, unchangedSince: preview!.asOf } });
    announce(`Rolled back to before #${record.revision}.`);
    return true;
  };
  return (
    <Dialog
      title={`Roll back to before #${record.revision}?`}
      action="Roll back"
      isDangerous
      isDisabled={total === 0}
      onSubmit={rollBack}
      onClose={onClose}
    >
      <p>
        This undoes that change and every later one to{' '}
        {isWhole ? 'any key' : <bdi class="key">{record.key}</bdi>}.{' '}
        {preview &&
          `${count(total - preview.settings, 'entry', 'entries')}${preview.settings > 0 ? ` and ${count(preview.settings, 'setting', 'settings')}` : ''} will change.`}
      </p>
      {role === 'admin' && !record.setting && (
        <Check label="Roll back the whole namespace" checked={isWhole} onChange={setWhole} />
      )}
      <Problem error={error} />
      <div class="scrolls">
        <table>
          <Head columns={['Entry', 'Now', 'Afterwards']} />
          <tbody>
            {preview?.changes.map((change) => (
              <tr key={identityOf(change)}>
                <td>
                  <Subject change={change} />
                </td>
                <td class="before">
                  <Value value={change.currentJson} />
                </td>
                <td class="after">
                  <Value value={change.pastJson} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Dialog>
  );
}
