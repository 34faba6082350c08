// biome-ignore-all lint/a11y/useSemanticElements: A table cannot place its rows by offset.
// biome-ignore-all lint/a11y/useFocusableInteractive: The grid holds the focus, and names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: The grid handles the keys for its rows.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { KeySummary } from '../../src/operations/search.ts';
import { useLoad, useWorkspace } from '../hooks.ts';
import { count, Pattern, Problem } from '../parts.tsx';
import { amendRoute } from '../route.ts';

const ROW_PX = 38;
/** Rows are fetched and drawn in blocks: those in view, and one to either side. */
const BLOCK_ROWS = 40;
/** Browsers cap an element's height. Past this, a pixel of scrolling stands for more than one. */
const MAX_HEIGHT_PX = 15_000_000;

interface GridProps {
  search: string;
  missing: string | undefined;
  selected: string | undefined;
}

export function Grid({ search, missing, selected }: GridProps): VNode {
  const { api, changes } = useWorkspace();
  const viewport = useRef<HTMLDivElement>(null);
  const [{ scrollTop, height }, setView] = useState({ scrollTop: 0, height: 0 });
  const [total, setTotal] = useState(0);
  /** The row that the keyboard has gone to, until it is loaded. */
  const [wanted, setWanted] = useState<number | undefined>(undefined);

  const fullHeight = Math.min(total * ROW_PX, MAX_HEIGHT_PX);
  const scale = fullHeight < MAX_HEIGHT_PX ? 1 : (total * ROW_PX - height) / (fullHeight - height);
  const top = scrollTop * scale;
  const rowsInView = Math.floor(height / ROW_PX);
  const offset = Math.max(0, Math.floor(top / ROW_PX / BLOCK_ROWS) - 1) * BLOCK_ROWS;
  const limit = (Math.ceil(rowsInView / BLOCK_ROWS) + 3) * BLOCK_ROWS;
  const { data: page, error } = useLoad(async () => {
    const query = { search, missing, offset, limit };
    const found = await api.call<{ total: number; keys: KeySummary[] }>('keys', { query });
    setTotal(found.total);
    return { ...found, offset, search, missing };
  }, [search, missing, offset, limit, changes]);

  const measure = (): void =>
    setView({ scrollTop: viewport.current!.scrollTop, height: viewport.current!.clientHeight });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(viewport.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    viewport.current!.scrollTop = 0;
    measure();
    setWanted(undefined);
  }, [search, missing]);
  useLayoutEffect(() => {
    const row = wanted === undefined ? undefined : page?.keys[wanted - page.offset];
    if (!row) return;
    amendRoute({ key: row.key });
    setWanted(undefined);
  }, [wanted, page]);

  const isSearching = !error && (page?.search !== search || page.missing !== missing);
  const place = page?.keys.findIndex(({ key }) => key === selected) ?? -1;
  const active = wanted ?? (place < 0 ? undefined : page!.offset + place);
  const move = (event: KeyboardEvent): void => {
    if (event.key === 'Enter') document.querySelector<HTMLElement>('.detail')!.focus();
    const from = active ?? Math.ceil(top / ROW_PX) - 1;
    const target = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + rowsInView,
      PageUp: from - rowsInView,
      Home: 0,
      End: total - 1,
    }[event.key];
    if (target === undefined || total === 0) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(total - 1, target));
    const newTop = Math.min(index * ROW_PX, Math.max(top, (index + 1) * ROW_PX - height));
    viewport.current!.scrollTop = newTop / scale;
    setWanted(index);
  };

  return (
    <>
      <Problem error={error} />
      <div
        id="grid"
        role="grid"
        aria-label="Keys"
        aria-busy={isSearching}
        aria-rowcount={total + 1}
        aria-activedescendant={place < 0 ? undefined : `row-${page!.offset + place}`}
        tabIndex={0}
        onKeyDown={move}
      >
        <div role="row" class="row heading" aria-rowindex={1}>
          {['Key', 'Default', 'Other entries'].map((name) => (
            <div key={name} role="columnheader">
              {name}
            </div>
          ))}
        </div>
        <div class="viewport" role="rowgroup" tabIndex={-1} ref={viewport} onScroll={measure}>
          <div class="rows" style={{ height: `${fullHeight}px` }}>
            {page?.keys.map((row, at) => (
              <div
                key={row.key}
                id={`row-${page.offset + at}`}
                role="row"
                class="row"
                aria-rowindex={page.offset + at + 2}
                aria-selected={at === place}
                style={{ top: `${(page.offset + at) * ROW_PX - top + scrollTop}px`, height: `${ROW_PX}px` }}
                onClick={() => amendRoute({ key: row.key })}
              >
                <Cells row={row} search={page.search} />
              </div>
            ))}
          </div>
          {page?.total === 0 && (
            <p class="empty">{search || missing ? 'No key matches.' : 'There is no key yet.'}</p>
          )}
        </div>
      </div>
      <output class="total">{isSearching ? 'Searching…' : count(total, 'key')}</output>
    </>
  );
}

function Cells({ row, search }: { row: KeySummary; search: string }): VNode {
  const [sample] = row.samples;
  const more = row.entries - Number(row.default !== undefined) - 1;
  return (
    <>
      <div role="gridcell" class="key" title={row.key}>
        <Marked text={row.key} search={search} />
      </div>
      <div role="gridcell">
        {row.default === undefined ? (
          <span class="absent">none</span>
        ) : (
          <Marked text={row.default} search={search} />
        )}
      </div>
      <div role="gridcell">
        {sample && <Pattern {...sample} />}
        {sample && <Marked text={sample.text} search={search} />}
        {more > 0 && <span class="hint">+{more.toLocaleString('en')}</span>}
      </div>
    </>
  );
}

function Marked({ text, search }: { text: string; search: string }): VNode {
  const start = search === '' ? -1 : text.toLowerCase().indexOf(search.toLowerCase());
  const end = start + search.length;
  return (
    <span class="cut" dir="auto">
      {start < 0
        ? text
        : [text.slice(0, start), <mark key="found">{text.slice(start, end)}</mark>, text.slice(end)]}
    </span>
  );
}
