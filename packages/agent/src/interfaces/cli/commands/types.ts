import { EVERY_KEY, fetchEntries, KeyfallError, quote } from '@keyfall/sdk/internal';
import type { Command } from 'commander';
import type { TypedKey } from '../../../catalogs/types.ts';
import { type AgentOptions, agentCommand, textOption } from '../options.ts';
import { printLines } from '../output.ts';
import { readNamespace } from '../session.ts';

export function addTypesCommand(program: Command): void {
  agentCommand(
    program,
    'types <namespace>',
    'print TypeScript types for the keys, values, domains and messages',
  )
    .addOption(textOption('--name <type>', "the type's name (default: the namespace's, such as Texts)"))
    .action(types);
}

function types(namespace: string, options: AgentOptions & { name?: string }): Promise<void> {
  const capitalized = namespace.replace(/(?:^|[\W_]+)(\w?)/g, (_, initial: string) => initial.toUpperCase());
  const name =
    options.name ??
    (/^[A-Z]/.test(capitalized) && capitalized !== 'Value' ? capitalized : `Namespace${capitalized}`);
  if (!/^[A-Z][\w$]*$/.test(name) || name === 'Value') {
    throw new KeyfallError(
      'INVALID_ARGUMENT',
      `${quote(name)} cannot name the type. Give --name a name such as Texts.`,
    );
  }
  return readNamespace(namespace, { glob: EVERY_KEY }, options, async (replica) => {
    const { typeLines } = await import('../../../catalogs/types.ts');
    const keys: TypedKey[] = [];
    for (const { key, pattern, changeSet, value } of fetchEntries(replica, EVERY_KEY)) {
      if (keys.at(-1)?.key !== key) keys.push({ key, values: [], source: undefined });
      const typed = keys.at(-1)!;
      typed.values.push(value);
      if (pattern === '*' && (changeSet === undefined || typed.source === undefined)) typed.source = value;
    }
    await printLines(typeLines(name, replica.domains, keys, replica.translations));
  });
}
