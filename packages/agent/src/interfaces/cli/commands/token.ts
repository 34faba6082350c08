import { type Command, Option } from 'commander';
import { isUnlimited } from '../../../nodes/grants.ts';
import { type Grant, ROLES, type Role } from '../../../store/tokens.ts';
import { withAgent } from '../admin.ts';
import { confirm } from '../confirm.ts';
import {
  type AgentOptions,
  agentCommand,
  type ConfirmOptions,
  type ReadOptions,
  readCommand,
  textOption,
  yesOption,
} from '../options.ts';
import { print, printList } from '../output.ts';
import { table, timeCell } from '../table.ts';

interface CreateOptions extends AgentOptions {
  role: Role;
  namespace?: string;
  prefix?: string;
}

export function addTokenCommands(program: Command): void {
  const token = program.command('token').description('manage the bearer tokens of the HTTP interface');
  agentCommand(token, 'create <name>', 'make a token and print it; history shows its name as the actor')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).default('read'))
    .addOption(textOption('--namespace <name>', 'limit it to this namespace, with all its keys'))
    .addOption(
      textOption(
        '--prefix <path>',
        'instead, limit it to the nodes under acme, or under /configurations/acme',
      ),
    )
    .action(create);
  readCommand(token, 'list', 'list the tokens, without their secrets').action(list);
  agentCommand(token, 'revoke <name>', 'make a token useless').addOption(yesOption()).action(revoke);
}

function create(name: string, options: CreateOptions): Promise<void> {
  const { role, namespace, prefix: nodePrefix } = options;
  return withAgent(options, async (agent) =>
    print(await agent.change('createToken', { name, role, namespace, nodePrefix })),
  );
}

function list(options: ReadOptions): Promise<void> {
  return withAgent(options, async (agent) => {
    const tokens = await agent.call('tokens', {});
    await printList(options, tokens, 'There is no token.', () =>
      table(tokens, {
        NAME: ({ name }) => name,
        ROLE: ({ role }) => role,
        KEYS: (token) => reachCell(token, token.namespace && `all in ${token.namespace}`),
        NODES: (token) => reachCell(token, token.nodePrefix && `under ${token.nodePrefix}`),
        CREATED: ({ createdAt }) => timeCell(new Date(createdAt)),
      }),
    );
  });
}

function reachCell(grant: Grant, limit: string | undefined): string {
  return limit ?? (isUnlimited(grant) ? 'all' : 'none');
}

function revoke(name: string, options: AgentOptions & ConfirmOptions): Promise<void> {
  return withAgent(options, async (agent) => {
    await confirm(options, `revoke the token ${JSON.stringify(name)} and remove the watches that it added`);
    await agent.change('revokeToken', { name });
    await print(`Revoked the token ${JSON.stringify(name)}.`);
  });
}
