import type { DomainDefinition } from '../model/domains.ts';
import type { Delta, Position } from '../model/entries.ts';
import type { ErrorData } from '../model/errors.ts';
import type { Slots } from '../model/patterns.ts';
import type { Steps } from '../model/steps.ts';
import type { Json } from '../model/values.ts';
import { type Snapshot, type SnapshotLayout, withLayoutJson } from '../replica/snapshot.ts';
import type { Write } from '../write/operations.ts';
import { encodeBytes, encodeJson, encodeJsonParts } from './frames.ts';

export const PROTOCOL_VERSION = 1;

export { FRESH_FOR_MS } from '../model/clock.ts';

/** How far a reader has come. `origin` names one namespace of one store, and is never reused. */
export interface Cursor extends Position {
  origin: string;
}

export interface Hello {
  type: 'hello';
  protocol: number;
  actor?: string | undefined;
  pid?: number;
}

export interface Call {
  type: 'call';
  id: number;
  method: string;
  params: unknown;
}

export type ClientMessage = Hello | Call;

export interface SnapshotHeader extends Cursor {
  type: 'snapshot';
  layout: SnapshotLayout;
  /** The latest expiry time of any entry that is left out because the agent's clock said so. */
  expiredThrough?: number;
}

/** Sent every second, and before a reply that depends on it. */
export interface Head {
  type: 'head';
  /** The reader now has every change up to here. Absent while it has not. */
  position?: Position | undefined;
  /** When the primary last confirmed that position, in milliseconds since the epoch on this host. */
  confirmedAt?: number | undefined;
  /** The database's clock minus this host's. */
  clockSkewMs: number;
  /** Set while the agent has not heard the database's time, and `clockSkewMs` is only its best guess. */
  isClockGuessed?: boolean | undefined;
  /** When this was sent, by the host's clock and by a clock of the agent's that never steps. */
  sentAt?: number;
  steadyMs?: number;
  problem?: ErrorData | undefined;
}

export type Push = SnapshotHeader | Head | ({ type: 'delta' } & Delta);

export type AgentMessage =
  | Push
  | { type: 'reply'; id: number; result?: unknown; error?: ErrorData }
  | { type: 'goodbye'; error: ErrorData };

export interface WriteResult {
  revision: number;
  /** Of the entry, when the write sets exactly one. */
  version?: string | undefined;
  /** How many entries were created, changed or deleted. */
  changed: number;
}

export interface HistoryRecord {
  revision: number;
  time: Date;
  actor: string;
  message?: string;
  key: string;
  pattern: string;
  changeSet?: string;
  action: 'create' | 'update' | 'delete';
  oldValue?: Json;
  newValue?: Json;
  expiresAt?: Date;
  /** Set in a namespace's history for a change to one of its settings, whose key and pattern are empty. */
  setting?: 'parents' | 'sourceLanguage' | 'locales' | 'syntaxes' | 'pluralForms';
  /** For parents: the domain, and the value whose parent changed. */
  domain?: string;
  child?: string;
}

export interface HistoryPage {
  records: (Omit<HistoryRecord, 'time' | 'expiresAt'> & { time: number; expiresAt?: number })[];
  /** Pass it as `before` for the next page. */
  next?: string | undefined;
}

/** The calls that a service makes. The command line adds its own. */
export interface Methods {
  subscribe: {
    params: {
      namespace: string;
      /** Creates the namespace with these domains if it is missing. */
      create?: readonly DomainDefinition[] | undefined;
      from?: Cursor | undefined;
      /** When the reader's data was last confirmed. Older data does not replace it. */
      confirmedAt?: number | undefined;
      /** Accepts a snapshot from another origin than that of `from`. */
      adopt?: boolean;
    };
    result: null;
  };
  write: {
    params: {
      namespace: string;
      requestId: string;
      deadline: number;
      write: Write;
      unchangedSince?: number | undefined;
    };
    result: WriteResult;
  };
  sync: { params: Record<string, never>; result: null };
  history: {
    params: {
      namespace: string;
      key?: string | undefined;
      limit: number;
      before?: string | undefined;
      where?: Slots | undefined;
    };
    result: HistoryPage;
  };
  descriptions: {
    params: { namespace: string; glob: string; exact?: boolean; after?: string | undefined; limit?: number };
    result: [key: string, text: string][];
  };
}

export function encodeSnapshot(
  cursor: Cursor,
  { layout, pieces }: Snapshot,
  expiredThrough = 0,
): Uint8Array[] {
  const header: Omit<SnapshotHeader, 'layout'> = { type: 'snapshot', ...cursor, expiredThrough };
  return [encodeJson(withLayoutJson(header, layout)), ...pieces.flatMap(encodeBytes)];
}

const CHARACTERS_PER_PART = 2 ** 17;

/** One frame, in parts. */
export function* encodeDeltaInSteps({ revision, revisionId, changes }: Delta): Steps<Uint8Array[]> {
  const parts: Buffer[] = [];
  let text = `{"type":"delta","revision":${revision},"revisionId":${revisionId},"changes":[`;
  for (const [index, change] of changes.entries()) {
    text += `${index > 0 ? ',' : ''}${JSON.stringify(change)}`;
    if (text.length < CHARACTERS_PER_PART) continue;
    yield void parts.push(Buffer.from(text));
    text = '';
  }
  return parts.length === 0
    ? [encodeJson(`${text}]}`)]
    : encodeJsonParts([...parts, Buffer.from(`${text}]}`)]);
}

/** A cursor that no log knows, since ids have 32 bits, so that its holder is sent a snapshot of the same origin. */
export function lostCursor(cursor: Cursor): Cursor {
  return { ...cursor, revisionId: 2 ** 32 };
}
