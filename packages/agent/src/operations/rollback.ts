import { domainNamed, formatPattern, KeyfallError, type WriteResult } from '@keyfall/sdk/internal';
import { forEachEditToUndo, readHistorySpan } from '../store/history.ts';
import type { WriteRequest } from './committer.ts';
import { actionOf } from './history.ts';
import { schemasOf } from './schemas.ts';
import type { Services } from './services.ts';

export interface RollbackTarget {
  namespace: string;
  /** Without it, the whole namespace. */
  key?: string | undefined;
  revision: number;
}

export interface RollbackPreview {
  counts: { create: number; update: number; delete: number };
  /** The first `limit` of them, by key. Long values come cut, as JSON text. */
  changes: {
    action: 'create' | 'update' | 'delete';
    key: string;
    pattern: string;
    changeSet?: string | undefined;
    currentJson?: string | undefined;
    pastJson?: string | undefined;
  }[];
}

const SHOWN_CHARACTERS = 200;

/** Also refuses what the rollback itself would. */
export async function previewRollback(
  services: Services,
  target: RollbackTarget,
  limit: number,
): Promise<RollbackPreview> {
  const { database, follower, loader } = services;
  const { domains } = (await loader.current(target.namespace)).replica;
  await checkReach(services, target.revision);
  const schemas = schemasOf(follower.catalog.get(target.namespace));
  const preview: RollbackPreview = { counts: { create: 0, update: 0, delete: 0 }, changes: [] };
  await forEachEditToUndo(database, target, (edit) => {
    const { key, slots, changeSet, oldJson, newJson } = edit;
    const action = actionOf(edit);
    for (const name of Object.keys(slots)) domainNamed(domains, name);
    schemas.check(key, newJson);
    preview.counts[action]++;
    if (preview.changes.length >= limit) return;
    preview.changes.push({
      action,
      key,
      pattern: formatPattern(slots, domains),
      changeSet,
      currentJson: cut(oldJson),
      pastJson: cut(newJson),
    });
  });
  return preview;
}

/** Writes a new revision that undoes the later ones. */
export async function rollback(
  services: Services,
  request: WriteRequest,
  target: RollbackTarget,
): Promise<WriteResult> {
  const { committer, follower, loader } = services;
  const { name } = await loader.current(target.namespace);
  const schemasNow = (): string => JSON.stringify(follower.catalog.get(name)?.schemas ?? {});
  const checkedWith = schemasNow();
  await (checkedWith !== '{}' ? previewRollback(services, target, 0) : checkReach(services, target.revision));
  const { key, revision } = target;
  const message = request.message ?? `Roll back to revision ${revision}`;
  return committer.submit({ ...request, message }, (found) => {
    if (schemasNow() !== checkedWith)
      throw new KeyfallError(
        'SCHEMA_VIOLATION',
        'The value schemas changed during the rollback. Run it again.',
      );
    return (found ?? loader.require(name)) && { rollback: { key, revision } };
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
