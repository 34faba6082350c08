import type { Json } from '@keyfall/sdk/internal';
import { createParser, type EventSourceMessage } from 'eventsource-parser';

/** A refusal from the agent. A conflict also has the entry's current version and value, if it exists. */
export interface Failure extends Error {
  code?: string;
  version?: string;
  value?: Json;
}

interface Call {
  method?: string;
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  /** An object, or JSON text. */
  body?: object | string;
  signal?: AbortSignal;
}

/** The routes under one path of the agent, called with one token. */
export class Api {
  /** The routes above those of a namespace. */
  readonly root: Api;
  private readonly base: string;
  private readonly token: string;
  private readonly onRefused: () => void;

  constructor(base: string, token: string, onRefused: () => void, root?: Api) {
    this.root = root ?? this;
    this.base = base;
    this.token = token;
    this.onRefused = onRefused;
  }

  forNamespace(name: string): Api {
    return new Api(`${this.base}/namespaces/${encodeURIComponent(name)}`, this.token, this.onRefused, this);
  }

  async call<Result>(path: string, call: Call = {}): Promise<Result> {
    return (await this.send(path, call)).json();
  }

  /** Also gives the revision that was read, to which a write can be held with `unchangedSince`. */
  async read<Result>(path: string): Promise<Result & { revision: number }> {
    const response = await this.send(path, {});
    return { ...(await response.json()), revision: Number(response.headers.get('keyfall-revision')) };
  }

  /** Resolves when the stream ends. `EventSource` cannot send a token. */
  async follow(signal: AbortSignal, onEvent: (event: EventSourceMessage) => void): Promise<void> {
    const { body } = await this.send('events', { signal });
    const parser = createParser({ onEvent });
    await body!
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));
  }

  private async send(path: string, { query = {}, headers, body, ...rest }: Call): Promise<Response> {
    const request = new Request(`${this.base}/${path}?${toParameters(query)}`, {
      ...rest,
      cache: 'no-store',
      headers: { ...headers, authorization: `Bearer ${encodeURIComponent(this.token)}` },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const response = await fetch(request).catch((cause) => {
      throw new Error('The agent does not answer. Check that it is running.', { cause });
    });
    if (response.ok) return response;
    if (response.status === 401) this.onRefused();
    const details = await response.json().catch(() => ({}));
    throw Object.assign(new Error(`The request failed with the status ${response.status}.`), details);
  }
}

/** Leaves out what is undefined or empty. */
export function toParameters(values: Record<string, string | number | undefined>): URLSearchParams {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}
