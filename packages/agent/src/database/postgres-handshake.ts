import type { Connection } from 'pg';
import type { Parameters } from './postgres-parameters.ts';

/** The login methods that `pg` can answer, by its event for the server's request. */
const METHODS = {
  authenticationCleartextPassword: 'password',
  authenticationMD5Password: 'md5',
  authenticationSASL: 'scram-sha-256',
};
const BOUND_MECHANISM = 'SCRAM-SHA-256-PLUS';

/** Holds a server to `require_auth`, `channel_binding` and `target_session_attrs`, which `pg` does not enforce. */
export class Handshake {
  readonly #parameters: Parameters;
  /** The settings that the server reports unasked. */
  readonly #reported = new Map<string, string>();
  #method = 'none';
  #isScramDone = false;

  /** Must precede `connect`, so that `refuse` can close the connection before `pg` sends a password. */
  constructor(connection: Connection, parameters: Parameters, refuse: (reason: string) => void) {
    this.#parameters = parameters;
    for (const [event, method] of Object.entries(METHODS)) {
      connection.on(event, ({ mechanisms }: { mechanisms?: string[] }) => {
        this.#method = method;
        const reason = this.#loginProblem(method, mechanisms?.includes(BOUND_MECHANISM) ?? false);
        if (reason) refuse(reason);
      });
    }
    // `pg` ends the connection if the server's proof in this message is wrong.
    connection.on('authenticationSASLFinal', () => {
      this.#isScramDone = true;
    });
    connection.on('parameterStatus', ({ parameterName, parameterValue }) =>
      this.#reported.set(parameterName, parameterValue),
    );
  }

  get serverMajor(): number {
    return Number.parseInt(this.#reported.get('server_version') ?? '0', 10);
  }

  /** Why a server that has let us in must not be used. */
  finalProblem(): string | undefined {
    // A server that breaks SCRAM off has proved nothing.
    const isUnproven = this.#method === 'none' || (this.#method === 'scram-sha-256' && !this.#isScramDone);
    return (isUnproven && this.#loginProblem('none', false)) || this.#sessionProblem();
  }

  #loginProblem(method: string, canBind: boolean): string | undefined {
    const { require_auth: required, channel_binding: binding } = this.#parameters;
    const listed = required?.split(',');
    if (listed && (required!.startsWith('!') ? listed.includes(`!${method}`) : !listed.includes(method)))
      return `the server's login method is "${method}", which require_auth does not allow. Check its pg_hba.conf.`;
    if (binding === 'require' && !canBind)
      return 'the server offers no channel binding, which channel_binding=require asks for. That takes TLS and scram-sha-256, also in any pooler.';
    return undefined;
  }

  #sessionProblem(): string | undefined {
    const { target_session_attrs: wanted = 'any' } = this.#parameters;
    const isOn = (name: string): boolean => this.#reported.get(name) === 'on';
    if (wanted !== 'any' && isOn('in_hot_standby'))
      return `the server is a standby, which target_session_attrs=${wanted} rules out. Name the primary.`;
    if (wanted === 'read-write' && isOn('default_transaction_read_only'))
      return 'the session is read-only, which target_session_attrs=read-write rules out. Check default_transaction_read_only.';
    return undefined;
  }
}
