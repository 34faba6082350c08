import { render, type VNode } from 'preact';
import { Api } from './api.ts';
import { Problem } from './parts.tsx';
import { linkTo, readFragment } from './route.ts';
import { Shell } from './shell.tsx';

const TOKEN_ITEM = 'keyfall-token';

function SignIn({ error }: { error: Error | undefined }): VNode {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    signIn(String(new FormData(event.target as HTMLFormElement).get('token')).trim());
  };
  return (
    <main class="sign-in">
      <form onSubmit={submit}>
        <h1 class="brand">
          <img src="console/icon.svg" alt="" /> Keyfall
        </h1>
        <label class="field">
          <span>Token</span>
          <input name="token" type="password" autocomplete="off" required ref={(input) => input?.focus()} />
        </label>
        <Problem error={error} />
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="hint">
          To make one, run <code>keyfall token create NAME --role write</code>
        </p>
      </form>
    </main>
  );
}

function signIn(token: string): void {
  sessionStorage.setItem(TOKEN_ITEM, token);
  const api = new Api('v1', token, () => {
    if (sessionStorage.getItem(TOKEN_ITEM) === token)
      signOut(new Error('The agent does not know this token. It may have been revoked.'));
  });
  render(<Shell key={token} api={api} onSignOut={() => signOut()} />, document.body);
}

function signOut(error?: Error): void {
  sessionStorage.removeItem(TOKEN_ITEM);
  render(<SignIn error={error} />, document.body);
}

/** Takes a link's token out of the address bar. */
function takeLinkedToken(): string | undefined {
  const { token, ...route } = readFragment();
  if (token !== undefined) history.replaceState(null, '', linkTo(route));
  return token;
}

addEventListener('hashchange', () => {
  const linked = takeLinkedToken();
  if (linked) signIn(linked);
});

const token = takeLinkedToken() ?? sessionStorage.getItem(TOKEN_ITEM);
if (token) signIn(token);
else signOut();
