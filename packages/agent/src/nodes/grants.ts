// What a token may do.
import { type Grant, ROLES, type Role } from '../store/tokens.ts';
import { isUnder, type Target } from './paths.ts';

export function hasRole(grant: Grant, role: Role): boolean {
  return ROLES.indexOf(grant.role) >= ROLES.indexOf(role);
}

export function isUnlimited({ namespace, nodePrefix }: Grant): boolean {
  return namespace === undefined && nodePrefix === undefined;
}

export function coversNamespace(grant: Grant, namespace: string): boolean {
  return grant.namespace === namespace || isUnlimited(grant);
}

/** The path at or below which a token reaches nodes. It is empty for all of them, and absent for none. */
export function nodeScopeOf(grant: Grant): string | undefined {
  return isUnlimited(grant) ? '' : grant.nodePrefix;
}

export function coversNode(grant: Grant, path: string): boolean {
  const scope = nodeScopeOf(grant);
  return scope !== undefined && isUnder(scope, path);
}

export function coversTarget(grant: Grant, { path, namespace }: Target): boolean {
  return namespace === undefined ? coversNode(grant, path) : coversNamespace(grant, namespace);
}
