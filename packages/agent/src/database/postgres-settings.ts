// A host's defaults are chosen for its own applications, and our statements need others. They are replaced
// for one transaction at a time, in the same round trip, since a pooler lends the session to others afterwards.

/** The first major version that has `transaction_timeout`. */
const TRANSACTION_TIMEOUT_SINCE = 17;

/** The agent keeps its own deadline for each statement, which for a restore is hours. */
function timeoutsOf(serverMajor: number): string[] {
  const timeouts = ['statement_timeout', 'lock_timeout'];
  return serverMajor >= TRANSACTION_TIMEOUT_SINCE ? [...timeouts, 'transaction_timeout'] : timeouts;
}

/**
 * What precedes a statement that is a transaction of its own. Without `BEGIN`, Postgres warns of each
 * `SET LOCAL` and `SET TRANSACTION`. These forms do the same silently, and also end with the transaction.
 */
export function statementPrelude(serverMajor: number): string[] {
  const calls = timeoutsOf(serverMajor).map((name) => `set_config('${name}', '0', true)`);
  return ["SET transaction_isolation = 'read committed'", `SELECT ${calls.join(', ')}`];
}

/** Takes no snapshot, so the transaction can still lock its tables first. A level in `mode` replaces ours. */
export function transactionStart(serverMajor: number, mode: string): string {
  const settings = [
    ...timeoutsOf(serverMajor).map((name) => `${name} = 0`),
    // A load compiles between two pages, and a dump writes to disk. A frozen agent must still let go.
    "idle_in_transaction_session_timeout = '10min'",
    // A dump holds bytes as Postgres prints them.
    'bytea_output = hex',
  ];
  const begin = `BEGIN ISOLATION LEVEL READ COMMITTED ${mode}`;
  return [begin, ...settings.map((setting) => `SET LOCAL ${setting}`)].join('; ');
}
