import type { VNode } from 'preact';
import type { CoverageReport } from '../src/catalogs/coverage.ts';
import { useLoad, useWorkspace } from './hooks.ts';
import { count, Problem } from './parts.tsx';
import { linkTo } from './route.ts';

const LANGUAGE_NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });

/** A language domain may hold any text, and `Intl` throws on one that is no locale. */
function nameOf(locale: string): string {
  try {
    return LANGUAGE_NAMES.of(locale) ?? locale;
  } catch {
    return locale;
  }
}

export function CoverageChart(): VNode {
  const { api, namespace, changes } = useWorkspace();
  const { data, error } = useLoad(() => api.call<CoverageReport>('coverage'), [changes]);
  return (
    <main class="page">
      <h2>Translation coverage</h2>
      <Problem error={error} />
      <p class="hint">
        {data
          ? `Of ${count(data.messages, 'message')} in ${nameOf(data.sourceLanguage)}. Choose a locale to see what it lacks.`
          : 'Counting…'}
      </p>
      {data?.coverage.length === 0 && <p class="empty">There is no translation yet.</p>}
      <ul class="chart">
        {data?.coverage
          .toSorted((a, b) => b.missing - a.missing)
          .map(({ locale, percent, missing }) => (
            <li key={locale}>
              <a href={linkTo({ namespace: namespace.name, missing: locale })}>
                <span>
                  <bdi>{nameOf(locale)}</bdi> <code class="pattern">{locale}</code>
                </span>
                <span class="bar">
                  <span style={{ width: `${percent}%` }} />
                </span>
                <strong>{percent}%</strong>
                <span class={missing > 0 ? 'gaps' : 'hint'}>
                  {missing > 0 ? `${missing.toLocaleString('en')} missing` : 'complete'}
                </span>
              </a>
            </li>
          ))}
      </ul>
    </main>
  );
}
