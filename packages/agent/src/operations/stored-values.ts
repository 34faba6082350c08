import { errorToData, KeyfallError, type Plan } from '@keyfall/sdk/internal';
import type { ValueSchemas } from '../schemas/value-schemas.ts';
import type { StorePlan } from '../store/commit.ts';
import type { ValueScope } from '../store/values.ts';
import type { Services } from './services.ts';

/**
 * Checks stored values for one write, each time that it is planned. A later plan checks only what has changed since
 * the last, or a large namespace that others keep writing to would never be caught up with.
 */
export class StoredValueCheck {
  private readonly services: Services;
  private readonly namespace: string;
  private readonly scope: ValueScope;
  private passed: { revision: number; namespaceRevision: number | undefined; gapCount: number } | undefined;

  constructor(services: Services, namespace: string, scope: ValueScope) {
    this.services = services;
    this.namespace = namespace;
    this.scope = scope;
  }

  /** Resolves to the part of a plan that makes it depend on those values, and refuses it if one does not fit. */
  async plan(schemas: ValueSchemas): Promise<Pick<StorePlan, 'reads' | 'refusal'>> {
    if (schemas.globs.length === 0) return {};
    const { namespace, scope, passed } = this;
    const { database, follower } = this.services;
    const { position, gapCount } = follower;
    const namespaceRevision = follower.catalog.get(namespace)?.revision;
    const isSameSetting = passed?.gapCount === gapCount && passed.namespaceRevision === namespaceRevision;
    const reads = this.readsFor(schemas);
    try {
      await schemas.checkStored(database, namespace, scope, isSameSetting ? passed.revision : undefined);
    } catch (error) {
      if (error instanceof KeyfallError && error.code === 'SCHEMA_VIOLATION')
        return { reads, refusal: errorToData(error) };
      throw error;
    }
    this.passed = { revision: position.revision, namespaceRevision, gapCount };
    return { reads };
  }

  private readsFor({ globs }: ValueSchemas): Plan['reads'] {
    const { scope } = this;
    if (!('rollback' in scope)) return [scope];
    const { key } = scope.rollback;
    return key === undefined ? globs.map((glob) => ({ glob })) : [{ key }];
  }
}
