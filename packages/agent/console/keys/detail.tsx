import type { Explanation } from '@keyfall/sdk';
import type { Entry, Slots } from '@keyfall/sdk/internal';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { useLoad, useWorkspace } from '../hooks.ts';
import { Check, count, Dialog, Field, Pattern, Problem, Value } from '../parts.tsx';
import { linkTo } from '../route.ts';
import { addressOf, Editor } from './editor.tsx';
import { byPrecedence, formatPattern } from './patterns.ts';

const SHOWN_ENTRIES = 200;
/** A winner further down the list is repeated above it. */
const ENTRIES_IN_VIEW = 3;

export interface Question {
  context: Slots;
  changeSets: string[];
}

/** Only a loser has a reason. */
type Judged = Entry & { reason?: string; message?: string };

interface DetailProps {
  name: string;
  question: Question;
  onAsk(question: Question): void;
}

export function Detail({ name, question, onAsk }: DetailProps): VNode {
  const { api, namespace, role, changes } = useWorkspace();
  const { context, changeSets } = question;
  const [task, setTask] = useState<{ entry?: Entry; isDeleting?: boolean } | undefined>(undefined);
  const { data, error } = useLoad(
    () =>
      api.call<Explanation & { loserCount?: number }>('explain', {
        method: 'POST',
        body: { key: name, ...question },
      }),
    [question, changes],
  );
  const entries = useMemo(
    () =>
      byPrecedence<Judged>(
        [...(data?.winner ? [data.winner] : []), ...(data?.losers ?? [])],
        namespace.domains,
      ),
    [data],
  );
  // Of a very wide key, those that match the context always show.
  const shown = entries.filter(({ reason }, index) => index < SHOWN_ENTRIES || reason !== 'mismatch');
  // The agent sends only the nearest misses of such a key, and says how many there are.
  const hidden = (data?.loserCount ?? data?.losers.length ?? 0) + (data?.winner ? 1 : 0) - shown.length;
  const given = Object.fromEntries(Object.entries(context).filter(([, value]) => value !== ''));
  const close = (): void => setTask(undefined);

  return (
    <aside class="detail" aria-label="Key" tabIndex={-1}>
      <div class="toolbar">
        <h2 class="key" dir="auto">
          {name}
        </h2>
        <a href={linkTo({ namespace: namespace.name, view: 'history', key: name })}>History of this key</a>
      </div>
      <fieldset class="context" hidden={namespace.domains.length + namespace.changeSets.length === 0}>
        <legend>Try a context</legend>
        {namespace.domains.map(({ name: domain }) => (
          <Field
            key={domain}
            label={domain}
            value={Object.hasOwn(context, domain) ? context[domain]! : ''}
            placeholder="not given"
            onInput={(value) => onAsk({ changeSets, context: { ...context, [domain]: value } })}
          />
        ))}
        {namespace.changeSets.map(({ name: set }) => (
          <Check
            key={set}
            label={`Preview ${set}`}
            checked={changeSets.includes(set)}
            onChange={(isOn) =>
              onAsk({
                context,
                changeSets: isOn ? [...changeSets, set] : changeSets.filter((each) => each !== set),
              })
            }
          />
        ))}
      </fieldset>
      <Problem error={error} />
      {data?.winner && shown.indexOf(data.winner) >= ENTRIES_IN_VIEW && (
        <section class="answer" aria-label="Winner">
          <div class="toolbar">
            <Pattern {...data.winner} />
            <span class="badge wins">Wins</span>
          </div>
          <Value value={data.winner.value} />
        </section>
      )}
      <div class="toolbar">
        <h3>Patterns, strongest first</h3>
        {role !== 'read' && (
          <button type="button" onClick={() => setTask({})}>
            Add entry
          </button>
        )}
      </div>
      {data && !data.winner && (
        <p class="warning">
          {entries.length === 0
            ? 'This key has no entries.'
            : 'No entry matches, so a program gets its own default.'}
        </p>
      )}
      <ol class="entries">
        {shown.map((entry) => (
          <li key={`${entry.pattern}\0${entry.changeSet}`} class={entry.reason ?? 'winner'}>
            <div class="toolbar">
              <Pattern {...entry} />
              {entry.expiresAt && (
                <span class="hint">until {new Date(entry.expiresAt).toLocaleString()}</span>
              )}
              {!entry.reason && <span class="badge wins">Wins</span>}
              {role !== 'read' && (
                <span class="actions">
                  <button
                    type="button"
                    aria-label={`Edit ${entry.pattern}`}
                    onClick={() => setTask({ entry })}
                  >
                    Edit
                  </button>
                  <button
                    type="button"
                    aria-label={`Delete ${entry.pattern}`}
                    onClick={() => setTask({ entry, isDeleting: true })}
                  >
                    Delete
                  </button>
                </span>
              )}
            </div>
            <Value value={entry.value} />
            <p class="hint">
              {entry.reason ? `Loses: ${entry.message}.` : 'The strongest pattern that matches.'}
            </p>
          </li>
        ))}
      </ol>
      {hidden > 0 && (
        <p class="hint">And {count(hidden, 'more entry', 'more entries')}. Type a context to find one.</p>
      )}
      {task?.isDeleting && <Deletion entry={task.entry!} onClose={close} />}
      {task && !task.isDeleting && (
        <Editor
          name={name}
          entry={task.entry}
          pattern={formatPattern(given, namespace.domains)}
          onClose={close}
        />
      )}
    </aside>
  );
}

function Deletion({ entry, onClose }: { entry: Entry; onClose(): void }): VNode {
  const { api, announce } = useWorkspace();
  const remove = async (): Promise<boolean> => {
    const headers = { 'if-match': `"${entry.version}"` };
    await api.call('entry', { method: 'DELETE', query: addressOf(entry), headers });
    announce('Deleted. History can bring it back.');
    return true;
  };
  return (
    <Dialog title="Delete this entry?" action="Delete" isDangerous onSubmit={remove} onClose={onClose}>
      <p>
        <bdi class="key">{entry.key}</bdi> <Pattern {...entry} />
      </p>
      <Value value={entry.value} />
    </Dialog>
  );
}
