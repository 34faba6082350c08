import type { HistoryRecord } from '@keyfall/sdk';
import { domainNamed, KeyfallError, type WriteResult } from '@keyfall/sdk/internal';
import { schemasOf } from '../schemas/value-schemas.ts';
import { readHistorySpan, readUndoing } from '../store/history.ts';
import type { WriteRequest } from './committer.ts';
import { actionOf, showPattern } from './history.ts';
import type { Services } from './services.ts';
import { StoredValueCheck } from './stored-values.ts';

export interface RollbackTarget {
  namespace: string;
  /** Without it, the whole namespace. */
  key?: string | undefined;
  revision: number;
}

/** Long values come cut, as JSON text. */
export interface PreviewedChange
  extends Pick<HistoryRecord, 'action' | 'key' | 'pattern' | 'changeSet' | 'setting' | 'domain' | 'child'> {
  currentJson?: string | undefined;
  pastJson?: string | undefined;
}

export interface RollbackPreview {
  /** The store's revision before the preview was made. As `unchangedSince`, it holds the rollback to what was shown. */
  asOf: number;
  counts: { create: number; update: number; delete: number };
  /** How many of those are settings of the namespace, and not entries. */
  settings: number;
  /** The revision is from before settings had a history, so some of their changes may stay. */
  lacksSettings: boolean;
  /** The first `limit` of them: settings, and then entries by key. */
  changes: PreviewedChange[];
}

const SHOWN_CHARACTERS = 200;
const MAX_SHOWN_CHANGES = 10_000;

/** Also refuses what the rollback itself would. */
export async function previewRollback(
  services: Services,
  target: RollbackTarget,
  limit: number,
): Promise<RollbackPreview> {
  const { database, follower, loader } = services;
  const { namespace, key } = target;
  const { domains } = (await loader.current(namespace)).replica;
  const asOf = follower.position.revision;
  await checkReach(services, target.revision);
  const { counts, settings, lacksSettings, edits, ...named } = await readUndoing(
    database,
    target,
    Math.min(limit, MAX_SHOWN_CHANGES),
    SHOWN_CHARACTERS + 1,
  );
  for (const name of named.domains) domainNamed(domains, name);
  const scope = { rollback: { key, revision: target.revision } };
  await schemasOf(follower.catalog.get(namespace)).checkStored(database, namespace, scope);
  const changes = edits.map((edit) => {
    const { slots: _slots, oldJson, newJson, ...shown } = edit;
    return {
      action: actionOf(edit),
      ...shown,
      pattern: showPattern(edit, domains),
      currentJson: cut(oldJson),
      pastJson: cut(newJson),
    };
  });
  return { asOf, counts, settings, lacksSettings, changes };
}

/** Writes a new revision that undoes the later ones. */
export async function rollback(
  services: Services,
  request: WriteRequest,
  { namespace, key, revision }: RollbackTarget,
): Promise<WriteResult> {
  const { committer, follower, loader } = services;
  await loader.current(namespace);
  await checkReach(services, revision);
  const undo = { rollback: { key, revision } };
  const pastValues = new StoredValueCheck(services, namespace, undo);
  const message = request.message ?? `Roll back to revision ${revision}`;
  return committer.submit({ ...request, message }, async (found) => {
    const { name } = found ?? loader.require(namespace);
    return { ...undo, ...(await pastValues.plan(schemasOf(follower.catalog.get(name)))) };
  });
}

async function checkReach({ database }: Services, revision: number): Promise<void> {
  const { oldest, newest, isHeld } = await readHistorySpan(database, revision);
  if (isHeld) return;
  const problem =
    revision > oldest && revision < newest
      ? `A restore took revision ${revision} out of the history.`
      : `History holds the revisions ${oldest} to ${newest}, so it cannot go to ${revision}.`;
  throw new KeyfallError('HISTORY_UNAVAILABLE', `${problem} "keyfall history" lists them.`);
}

function cut(json: string | undefined): string | undefined {
  return json && json.length > SHOWN_CHARACTERS ? `${json.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : json;
}
