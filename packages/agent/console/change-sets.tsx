import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StagedChange } from '../../sdk/src/read/change-set.ts';
import { useLoad, useWorkspace } from './hooks.ts';
import { Check, count, Dialog, Head, Pattern, Problem, Value } from './parts.tsx';
import { linkTo, type Route } from './route.ts';

const PAGE_CHANGES = 200;

export function ChangeSets({ route }: { route: Route }): VNode {
  const { namespace } = useWorkspace();
  const current = namespace.changeSets.find(({ name }) => name === route.set) ?? namespace.changeSets[0];
  if (!current) {
    return (
      <main class="empty">There is no change set. To start one, give it a name while you edit an entry.</main>
    );
  }
  return (
    <main class="page">
      <nav class="choices" aria-label="Change sets">
        {namespace.changeSets.map(({ name, entries }) => (
          <a key={name} href={linkTo({ ...route, set: name })} aria-current={name === current.name}>
            <bdi>{name}</bdi> <span class="hint">{entries.toLocaleString('en')}</span>
          </a>
        ))}
      </nav>
      <Difference key={current.name} name={current.name} />
    </main>
  );
}

function Difference({ name }: { name: string }): VNode {
  const { api, namespace, role, changes, announce } = useWorkspace();
  const path = `change-sets/${encodeURIComponent(name)}`;
  const { data, error } = useLoad(() => api.read<{ changes: StagedChange[] }>(path), [changes]);
  const [task, setTask] = useState<'publish' | 'discard' | undefined>(undefined);
  const [force, setForce] = useState(false);
  const [shown, setShown] = useState(PAGE_CHANGES);
  const rows = data?.changes.toSorted((a, b) => Number(b.isInConflict) - Number(a.isInConflict)) ?? [];
  const conflicts = rows.filter(({ isInConflict }) => isInConflict).length;
  const size = count(rows.length, 'entry', 'entries');

  const close = (): void => {
    setTask(undefined);
    setForce(false);
  };
  const publish = async (): Promise<boolean> => {
    await api.call(`${path}/publish`, { method: 'POST', body: { force, unchangedSince: data!.revision } });
    announce(`Published ${name}.`);
    return true;
  };
  const discard = async (): Promise<boolean> => {
    await api.call(path, { method: 'DELETE', query: { unchangedSince: data!.revision } });
    announce(`Discarded ${name}.`);
    return true;
  };

  return (
    <>
      <div class="toolbar">
        <h2>
          {size} in <bdi>{name}</bdi>
        </h2>
        {role !== 'read' && data && (
          <>
            <button type="button" onClick={() => setTask('discard')}>
              Discard…
            </button>
            <button type="button" class="primary" onClick={() => setTask('publish')}>
              Publish…
            </button>
          </>
        )}
      </div>
      <Problem error={error} />
      <table>
        <Head columns={['Entry', 'Live', 'Staged']} />
        <tbody>
          {rows.slice(0, shown).map(({ staged, live, isInConflict }) => (
            <tr key={`${staged.key}\0${staged.pattern}`}>
              <td>
                <a class="key" dir="auto" href={linkTo({ namespace: namespace.name, key: staged.key })}>
                  {staged.key}
                </a>{' '}
                <Pattern pattern={staged.pattern} />
                {isInConflict && <p class="warning">The live entry has changed since this was staged.</p>}
              </td>
              <td class="before">
                <Value value={live?.value} />
              </td>
              <td class="after">
                <Value value={staged.value} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <button type="button" onClick={() => setShown(shown + PAGE_CHANGES)}>
          Show more
        </button>
      )}
      {task === 'publish' && (
        <Dialog
          title={`Publish ${name}?`}
          action="Publish"
          isDisabled={conflicts > 0 && !force}
          onSubmit={publish}
          onClose={close}
        >
          <p>{size} will go live in one step.</p>
          {conflicts > 0 && (
            <Check
              label={`Overwrite ${count(conflicts, 'live entry', 'live entries')} that changed after staging`}
              checked={force}
              onChange={setForce}
            />
          )}
        </Dialog>
      )}
      {task === 'discard' && (
        <Dialog title={`Discard ${name}?`} action="Discard" isDangerous onSubmit={discard} onClose={close}>
          <p>Its {size} will be deleted. Live entries stay as they are.</p>
        </Dialog>
      )}
    </>
  );
}
