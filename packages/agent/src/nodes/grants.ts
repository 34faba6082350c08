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

export function coversNode(grant: Grant, path: string): boolean {
  return grant.nodePrefix === undefined ? grant.namespace === undefined : isUnder(grant.nodePrefix, path);
}

export function coversTarget(grant: Grant, { path, namespace }: Target): boolean {
  return namespace === undefined ? coversNode(grant, path) : coversNamespace(grant, namespace);
}
