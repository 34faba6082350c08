import { hash } from 'node:crypto';
import { kindOf } from './checks.ts';
import { invalidArgument } from './errors.ts';

/**
 * Puts an id into one of several groups, in proportion to their weights and always the same way. Each
 * group draws a lot for the id, so a group that grows keeps all of its members. Another salt gives
 * an unrelated split.
 */
export function bucket(id: string | number | bigint, salt: string, weights: readonly number[]): number;
export function bucket<Group extends string>(
  id: string | number | bigint,
  salt: string,
  weights: Readonly<Record<Group, number>>,
): Group;
export function bucket(id: unknown, salt: unknown, weights: object): string | number {
  // Everyone without an id would land in one group, and skew it unseen.
  if ((typeof id !== 'string' || id === '') && !Number.isFinite(id) && typeof id !== 'bigint') {
    throw invalidArgument(`bucket needs an id that is text or a number, not ${kindOf(id)}.`);
  }
  if (typeof salt !== 'string')
    throw invalidArgument(`The salt must be text, such as the experiment's name, not ${kindOf(salt)}.`);
  let winner: string | undefined;
  let lowest = Number.POSITIVE_INFINITY;
  for (const [group, weight] of Object.entries(typeof weights === 'object' ? (weights ?? {}) : {})) {
    if (!Number.isFinite(weight) || weight < 0)
      throw invalidArgument(`The weight of ${group} must be a number of 0 or more.`);
    if (weight === 0) continue;
    const draw =
      (Number.parseInt(hash('sha256', `${salt}\n${group}\n${id}`).slice(0, 12), 16) + 0.5) / 2 ** 48;
    const lot = -Math.log(draw) / weight;
    if (lot < lowest) [winner, lowest] = [group, lot];
  }
  if (winner === undefined)
    throw invalidArgument('bucket needs weights such as { new: 10, old: 90 }, of which one is above 0.');
  return Array.isArray(weights) ? Number(winner) : winner;
}
