import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useWorkspace } from '../hooks.ts';
import { amendRoute, type Route } from '../route.ts';
import { Detail, type Question } from './detail.tsx';
import { Editor } from './editor.tsx';
import { Grid } from './grid.tsx';
import { slotsOfLocale } from './patterns.ts';

const TYPING_PAUSE_MS = 150;

export function Keys({ route }: { route: Route }): VNode {
  const { namespace, role } = useWorkspace();
  const { key, search = '', missing } = route;
  const searchBox = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(search);
  const [isAdding, setAdding] = useState(false);
  // It outlasts the choice of key, so that one context can be tried on many.
  const [question, setQuestion] = useState<Question>({ context: {}, changeSets: [] });

  useEffect(() => setTyped(search), [search]);
  useEffect(() => {
    if (typed === search) return undefined;
    const timer = setTimeout(() => amendRoute({ search: typed }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, search]);
  useEffect(() => {
    if (missing) setQuestion({ context: slotsOfLocale(missing, namespace.domains), changeSets: [] });
  }, [missing]);
  useEffect(() => {
    const focusSearch = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select, dialog')) return;
      event.preventDefault();
      searchBox.current!.select();
    };
    addEventListener('keydown', focusSearch);
    return () => removeEventListener('keydown', focusSearch);
  }, []);

  return (
    <main class="keys">
      <section class="list" aria-label="Search">
        <div class="toolbar">
          <input
            ref={searchBox}
            type="search"
            dir="auto"
            aria-label="Search keys and values"
            placeholder="Search keys and values  ( / )"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key === 'ArrowDown') document.getElementById('grid')!.focus();
            }}
          />
          {missing && (
            <button
              type="button"
              class="filter"
              title="Show all keys"
              onClick={() => amendRoute({ missing: '' })}
            >
              Missing in {missing} ✕
            </button>
          )}
          {role !== 'read' && (
            <button type="button" onClick={() => setAdding(true)}>
              New key
            </button>
          )}
        </div>
        <Grid search={search} missing={missing} selected={key} />
      </section>
      {key === undefined ? (
        <aside class="detail empty">Choose a key to see its patterns, and which one wins.</aside>
      ) : (
        <Detail key={key} name={key} question={question} onAsk={setQuestion} />
      )}
      {isAdding && <Editor onClose={() => setAdding(false)} />}
    </main>
  );
}
