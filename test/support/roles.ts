import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './agent.ts';
import { psql } from './postgres.ts';

const MANUAL = readFileSync(join(ROOT, 'docs/agent.md'), 'utf8');

/** A new role in place of one from the manual, since the cluster is shared. `grant` runs the manual's statements. */
export async function roleLike(documented: string, adminUrl: string) {
  const password = randomUUID();
  const username = `role_${randomUUID().slice(0, 8)}`;
  await psql(adminUrl, `CREATE ROLE ${username} LOGIN PASSWORD '${password}'`);
  const grants = MANUAL.match(new RegExp(`^GRANT .* TO ${documented};$`, 'gm')).join('\n');
  return {
    url: Object.assign(new URL(adminUrl), { username, password }).href,
    grant: () => psql(adminUrl, grants.replaceAll(documented, username)),
  };
}
