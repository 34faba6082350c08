import { useEffect, useState } from 'preact/hooks';
import { toParameters } from './api.ts';

/** Where the reader is. It lives in the address's fragment, so that it can be shared and reloaded. */
export type Route = Partial<Record<'namespace' | 'view' | 'key' | 'search' | 'missing' | 'set', string>>;

export function readFragment(): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(route: Route): string {
  return `#${toParameters(route)}`;
}

/** Changes part of the route without adding a step for the Back button. */
export function amendRoute(changes: Route): void {
  history.replaceState(null, '', linkTo({ ...readFragment(), ...changes }));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export function useRoute(): Route {
  const [route, setRoute] = useState<Route>(readFragment);
  useEffect(() => {
    const update = (): void => setRoute(readFragment());
    addEventListener('hashchange', update);
    update();
    return () => removeEventListener('hashchange', update);
  }, []);
  return route;
}
