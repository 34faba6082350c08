import { hash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkActor, KeyfallError, quote, toKeyfallError } from '@keyfall/sdk/internal';
import type { CurrentStore } from '../store/current.ts';
import { deleteToken, type Grant, insertToken, readTokens, type StoredToken } from '../store/tokens.ts';
import { parseNodePrefix } from './paths.ts';

const TOKEN_PREFIX = 'kf_';
/** Unknown tokens cause at most one query in this time, however many there are. */
const MIN_REFRESH_MS = 50;

/** The store's tokens, held in memory so that checking one costs no query. */
export class Tokens {
  private readonly store: CurrentStore;
  private byHash = new Map<string, StoredToken>();
  /** Only valid tokens get in here. */
  private bySecret = new Map<string, StoredToken>();
  private last: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;

  constructor(store: CurrentStore) {
    this.store = store;
  }

  /** Resolves to the token, which is stored only as a hash. */
  async create(grant: Grant): Promise<string> {
    checkActor(grant.name);
    if (grant.namespace !== undefined && grant.nodePrefix !== undefined) {
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        "--prefix limits nodes, not a namespace's keys, so beside --namespace it would leave every key open. Make one token for each, and put keys that need a token of their own in another namespace.",
      );
    }
    const secret = TOKEN_PREFIX + randomBytes(32).toString('base64url');
    const nodePrefix = grant.nodePrefix === undefined ? undefined : parseNodePrefix(grant.nodePrefix);
    if (await insertToken(this.store, { ...grant, nodePrefix }, hash('sha256', secret))) return secret;
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `A token named ${quote(grant.name)} exists. Revoke it first, or choose another name.`,
    );
  }

  async list(): Promise<(Grant & { createdAt: string })[]> {
    return (await readTokens(this.store)).map(({ hash: _hash, ...shown }) => shown);
  }

  async revoke(name: string): Promise<void> {
    if (!(await deleteToken(this.store, name))) {
      throw new KeyfallError(
        'NOT_FOUND',
        `There is no token named ${quote(name)}. "keyfall token list" shows those that there are.`,
      );
    }
    await this.refresh();
  }

  /** By the tokens as they were last read. */
  find(secret: string): StoredToken | undefined {
    let grant = this.bySecret.get(secret);
    if (!grant) {
      grant = this.byHash.get(hash('sha256', secret));
      if (grant) this.bySecret.set(secret, grant);
    }
    return grant;
  }

  /** Also knows a token that another agent made a moment ago. */
  async findFresh(secret: string): Promise<StoredToken | undefined> {
    if (!secret.startsWith(TOKEN_PREFIX)) return undefined;
    // The caller is not known yet, so it learns nothing about the database.
    await this.refresh().catch((cause: unknown) => {
      throw new KeyfallError('DATABASE_UNAVAILABLE', 'The token cannot be checked now. Try again.', {
        cause: toKeyfallError(cause),
      });
    });
    return this.find(secret);
  }

  /** Resolves after a read that began after this call. */
  refresh(): Promise<void> {
    this.next ??= this.last.then(async () => {
      this.next = undefined;
      const read = readTokens(this.store);
      this.last = Promise.allSettled([read, sleep(MIN_REFRESH_MS)]).then(() => {});
      this.byHash = new Map((await read).map((token) => [token.hash, token]));
      this.bySecret = new Map();
    });
    return this.next;
  }
}
