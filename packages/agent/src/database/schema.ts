// What the database's schema is made of. Numbered migrations change tables and data. Functions and
// triggers have one current copy, which is applied afresh after any migration.
import basics from './functions/basics.sql';
import changeLog from './functions/change-log.sql';
import commit from './functions/commit.sql';
import feed from './functions/feed.sql';
import imports from './functions/imports.sql';
import namespaces from './functions/namespaces.sql';
import nodes from './functions/nodes.sql';
import operators from './functions/operators.sql';
import pruning from './functions/pruning.sql';
import restore from './functions/restore.sql';
import rollback from './functions/rollback.sql';
import rules from './functions/rules.sql';
import subscriber from './functions/subscriber.sql';
import watches from './functions/watches.sql';
import writes from './functions/writes.sql';
import first from './migrations/001.sql';
import second from './migrations/002.sql';

interface Migration {
  script: string;
  /**
   * The oldest schema whose agents keep working once this is applied. To stay below the migration's own
   * number, every function and table that those agents use must keep its arguments and its meaning.
   */
  needsVersion: number;
}

/** A released migration never changes. Add another, even an empty one if only functions have changed. */
export const MIGRATIONS: readonly Migration[] = [
  { script: first, needsVersion: 1 },
  { script: second, needsVersion: 1 },
];

export const SCHEMA_VERSION: number = MIGRATIONS.length;

export function functionsScript(): string {
  const foundations = [basics, withCaseTable(rules), changeLog, namespaces, writes];
  return [
    ...foundations,
    imports,
    rollback,
    commit,
    operators,
    pruning,
    feed,
    nodes,
    watches,
    restore,
    subscriber,
  ].join('\n');
}

/** Gives SQL this runtime's own case mapping, which the SDK compares by. */
function withCaseTable(script: string): string {
  let capitals = '';
  let smallLetters = '';
  for (let code = 0x41; code < 0x20000; code++) {
    const capital = String.fromCodePoint(code);
    const small = capital.toLowerCase();
    if (small === capital || [...small].length > 1) continue;
    capitals += capital;
    smallLetters += small;
  }
  return script.replace('@capitals@', capitals).replace('@small_letters@', smallLetters);
}
