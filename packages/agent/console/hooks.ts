import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { NamespaceSummary } from '../src/operations/namespaces.ts';
import type { Role } from '../src/store/tokens.ts';
import type { Api, Failure } from './api.ts';

const REFRESH_EVERY_MS = 200;
const RECONNECT_MS = 1000;

export interface Workspace {
  api: Api;
  namespace: NamespaceSummary;
  role: Role;
  /** Goes up whenever the namespace may have changed. */
  changes: number;
  /** Reports a finished write. */
  announce(notice: string): void;
}

export const WorkspaceContext = createContext<Workspace>(undefined as never);

export function useWorkspace(): Workspace {
  return useContext(WorkspaceContext);
}

interface Loaded<Data> {
  data?: Data | undefined;
  error?: Failure;
}

/** Loads again when the inputs change, and keeps the last data meanwhile. Only one request runs at a time. */
export function useLoad<Data>(load: () => Promise<Data>, inputs: unknown[]): Loaded<Data> {
  const [loaded, setLoaded] = useState<Loaded<Data>>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      await load().then(
        (data) => setLoaded({ data }),
        (error) => setLoaded(({ data }) => ({ data, error })),
      );
    });
    return () => {
      isWanted = false;
    };
  }, inputs);
  return loaded;
}

interface Action {
  isBusy: boolean;
  error: Failure | undefined;
  run(work: () => Promise<void>): Promise<void>;
}

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<Failure | undefined>(undefined);
  const run = async (work: () => Promise<void>): Promise<void> => {
    if (isBusy) return;
    setBusy(true);
    setError(undefined);
    await work().catch(setError);
    setBusy(false);
  };
  return { isBusy, error, run };
}

/** Follows the event stream. A hidden tab lets go of it, since a browser has only six connections to a host. */
export function useLive(api: Api): { status: string; changes: number } {
  const [status, setStatus] = useState('connecting');
  const [changes, setChanges] = useState(0);
  const [isHidden, setHidden] = useState(document.hidden);
  useEffect(() => {
    const update = (): void => setHidden(document.hidden);
    document.addEventListener('visibilitychange', update);
    return () => document.removeEventListener('visibilitychange', update);
  }, []);
  useEffect(() => {
    if (isHidden) return undefined;
    const stop = new AbortController();
    let timer: number | undefined;
    const refresh = (): void => {
      timer = undefined;
      setChanges((count) => count + 1);
    };
    const follow = async (): Promise<void> => {
      await api
        .follow(stop.signal, ({ event, data }) => {
          if (event === 'status') setStatus(JSON.parse(data).status);
          else if (timer === undefined) timer = window.setTimeout(refresh, REFRESH_EVERY_MS);
        })
        .catch(() => {});
      if (stop.signal.aborted) return;
      setStatus('offline');
      setTimeout(follow, RECONNECT_MS);
    };
    void follow();
    return () => stop.abort();
  }, [api, isHidden]);
  return { status, changes };
}
