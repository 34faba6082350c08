import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { NamespaceSummary } from '../src/operations/namespaces.ts';
import type { Grant } from '../src/store/tokens.ts';
import type { Api } from './api.ts';
import { ChangeSets } from './change-sets.tsx';
import { CoverageChart } from './coverage.tsx';
import { History } from './history.tsx';
import { useLive, useLoad, WorkspaceContext } from './hooks.ts';
import { Keys } from './keys/keys.tsx';
import { Problem } from './parts.tsx';
import { amendRoute, linkTo, type Route, useRoute } from './route.ts';

const NOTICE_MS = 5000;

const VIEWS = [
  { view: 'keys', label: 'Keys', View: Keys },
  { view: 'change-sets', label: 'Change sets', View: ChangeSets },
  { view: 'history', label: 'History', View: History },
  { view: 'coverage', label: 'Coverage', View: CoverageChart },
];

interface Account extends Pick<Grant, 'name' | 'role'> {
  namespaces: NamespaceSummary[];
}

export function Shell({ api, onSignOut }: { api: Api; onSignOut(): void }): VNode {
  const route = useRoute();
  const [reloads, setReloads] = useState(0);
  const reload = (): void => setReloads((count) => count + 1);
  const { data: account, error } = useLoad(
    async () => ({
      ...(await api.call<Account>('token')),
      ...(await api.call<Partial<Account>>('namespaces')),
    }),
    [reloads],
  );
  const user = (
    <>
      {account && (
        <span class="hint">
          <bdi>{account.name}</bdi> · {account.role === 'read' ? 'read only' : account.role}
        </span>
      )}
      <button type="button" onClick={onSignOut}>
        Sign out
      </button>
    </>
  );
  const wanted = route.namespace ?? account?.namespaces[0]?.name;
  const namespace = account?.namespaces.find(({ name }) => name === wanted);
  // Once named in the address, the namespace stays when another one is made.
  useEffect(() => {
    if (wanted !== route.namespace) amendRoute({ namespace: wanted });
  }, [wanted, route.namespace]);
  if (account && namespace) {
    return <Workspace key={namespace.name} {...{ root: api, account, namespace, route, user, reload }} />;
  }
  return (
    <>
      <Header>
        <nav />
        {user}
      </Header>
      <main class="empty">
        <Problem error={error} />
        {account && wanted !== undefined && (
          <p>
            This token sees no namespace named <bdi>{wanted}</bdi>.{' '}
            <a href={linkTo({ view: 'keys' })}>Show those that it sees</a>
          </p>
        )}
        {account && wanted === undefined && (
          <p>
            This token sees no namespace. Make one with <code>keyfall import</code> or{' '}
            <code>keyfall namespace create</code>.
          </p>
        )}
        {(account || error) && (
          <button type="button" onClick={reload}>
            Try again
          </button>
        )}
      </main>
    </>
  );
}

function Header({ children }: { children: ComponentChildren }): VNode {
  return (
    <header class="top">
      <h1 class="brand">
        <img src="console/icon.svg" alt="" /> Keyfall
      </h1>
      {children}
    </header>
  );
}

interface WorkspaceProps {
  root: Api;
  account: Account;
  namespace: NamespaceSummary;
  route: Route;
  user: VNode;
  reload(): void;
}

function Workspace({ root, account, namespace, route, user, reload }: WorkspaceProps): VNode {
  const api = useMemo(() => root.forNamespace(namespace.name), [root]);
  const live = useLive(api);
  const [notice, setNotice] = useState({ text: '', writes: 0 });
  const changes = live.changes + notice.writes;
  useEffect(reload, [changes]);
  useEffect(() => {
    const timer = setTimeout(() => setNotice(({ writes }) => ({ text: '', writes })), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice.writes]);
  const announce = (text: string): void => setNotice(({ writes }) => ({ text, writes: writes + 1 }));

  const hasLanguages = namespace.domains.some(({ name }) => name === 'language');
  const views = VIEWS.filter(({ view }) => hasLanguages || view !== 'coverage');
  const current = views.find(({ view }) => view === route.view) ?? views[0]!;
  return (
    <WorkspaceContext.Provider value={{ api, namespace, role: account.role, changes, announce }}>
      <Header>
        <select
          aria-label="Namespace"
          value={namespace.name}
          onChange={(event) => location.assign(linkTo({ namespace: event.currentTarget.value }))}
        >
          {account.namespaces.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <nav>
          {views.map(({ view, label }) => (
            <a
              key={view}
              href={linkTo({ namespace: namespace.name, view })}
              aria-current={view === current.view ? 'page' : undefined}
            >
              {label}
              {view === 'change-sets' && namespace.changeSets.length > 0 && (
                <span class="badge staged">{namespace.changeSets.length}</span>
              )}
            </a>
          ))}
        </nav>
        <span class={`connection ${live.status}`}>{live.status}</span>
        {user}
      </Header>
      <current.View route={{ ...route, namespace: namespace.name }} />
      <output class="notice">{notice.text}</output>
    </WorkspaceContext.Provider>
  );
}
