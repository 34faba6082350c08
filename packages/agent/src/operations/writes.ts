import {
  checkWrite,
  errorToData,
  planWrite,
  soleEntrySetBy,
  type Write,
  type WriteResult,
} from '@keyfall/sdk/internal';
import { namespaceReplaced } from '../feed/problems.ts';
import type { WriteRequest } from './committer.ts';
import { schemasOf } from './schemas.ts';
import type { Services } from './services.ts';

/** `origin` is that of the data which the writer holds, if it holds any. */
export function write(
  { committer, follower, loader }: Services,
  request: WriteRequest,
  asked: Write,
  origin?: string,
): Promise<WriteResult> {
  return committer.submit(request, (found) => {
    if (origin !== undefined && found?.origin !== origin) throw namespaceReplaced(request.namespace);
    const { replica } = found ?? loader.require(request.namespace);
    const checked = checkWrite(asked, replica.domains);
    const plan = planWrite(checked, replica, follower.now());
    const reads = nonEmpty(plan.reads);
    try {
      if (plan.refusal) throw plan.refusal;
      const schemas = schemasOf(follower.catalog.get(request.namespace));
      for (const { key, json } of plan.changes) schemas.check(key, json);
    } catch (error) {
      return { reads, refusal: errorToData(error) };
    }
    return {
      reads,
      message: checked.message,
      domains: plan.domains,
      changes: nonEmpty(plan.changes),
      reportsVersion: soleEntrySetBy(plan) && true,
      removal: plan.removal,
      descriptions: nonEmpty([...plan.descriptions]),
    };
  });
}

function nonEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
