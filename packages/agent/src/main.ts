import { toKeyfallError } from '@keyfall/sdk/internal';
import { Command } from 'commander';
import { addAgentCommands } from './interfaces/cli/agent.ts';

const program = new Command('keyfall');
addAgentCommands(program);
await program.parseAsync().catch((error: unknown) => {
  console.error(`keyfall: ${toKeyfallError(error).message}`);
  process.exitCode = 2;
});
