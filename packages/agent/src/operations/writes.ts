import {
  checkWriteInSteps,
  errorToData,
  type KeyfallError,
  overtaken,
  planWrite,
  runInSlices,
  soleEntrySetBy,
  unknownChangeSet,
  type Write,
  type WriteResult,
} from '@keyfall/sdk/internal';
import { namespaceReplaced } from '../feed/problems.ts';
import { schemasOf, type ValueSchemas } from '../schemas/value-schemas.ts';
import type { Obstacle } from '../store/commit.ts';
import type { WriteRequest } from './committer.ts';
import type { Services } from './services.ts';
import { StoredValueCheck } from './stored-values.ts';

/** `origin` is that of the data which the writer holds, if it holds any. */
export function write(
  services: Services,
  request: WriteRequest,
  asked: Write,
  origin?: string,
): Promise<WriteResult> {
  const { committer, follower, loader } = services;
  const { namespace } = request;
  const changeSet = asked?.op === 'publishChangeSet' ? asked.name : '';
  const stagedValues = new StoredValueCheck(services, namespace, { changeSet });
  const describeObstacle = (obstacle: Obstacle): KeyfallError => {
    if (obstacle.isUnknown) return unknownChangeSet(changeSet);
    const { key, slots, live } = obstacle;
    return overtaken(
      { key, slots, changeSet },
      live ?? undefined,
      follower.namespaces.get(namespace)?.replica.domains ?? [],
    );
  };
  let passedSchemas: ValueSchemas | undefined;

  return committer.submit({ ...request, describeObstacle }, async (found) => {
    if (origin !== undefined && found?.origin !== origin) throw namespaceReplaced(namespace);
    const { replica } = found ?? loader.require(namespace);
    const schemas = schemasOf(follower.catalog.get(namespace));
    const now = follower.now();
    const checked = await runInSlices(checkWriteInSteps(asked, replica.domains));
    const { message } = checked;
    const plan = await runInSlices(planWrite(checked, replica, now));
    if (plan.publish) return { message, publish: plan.publish, ...(await stagedValues.plan(schemas)) };
    const reads = nonEmpty(plan.reads);
    try {
      if (plan.refusal) throw plan.refusal;
      if (passedSchemas !== schemas) await schemas.check(plan.changes);
    } catch (error) {
      return { reads, refusal: errorToData(error) };
    }
    // A later plan sets the same values, unless this one found nothing to do.
    if (plan.changes.length > 0) passedSchemas = schemas;
    return {
      reads,
      message,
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
