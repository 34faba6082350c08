import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runCli, type TestAgent } from './agent.ts';

/** A folder of files that commands run in. */
export function newProject(agent: TestAgent, files: Record<string, unknown> = {}) {
  const cwd = mkdtempSync(join(agent.dataDir, 'project-'));
  /** Text is written as it is, `undefined` removes the file, and anything else becomes JSON. */
  const write = (changes: Record<string, unknown>) => {
    for (const [name, content] of Object.entries(changes)) {
      const path = join(cwd, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === undefined) rmSync(path);
      else writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    }
  };
  write(files);
  return { cwd, write, cli: (...args: string[]) => runCli(args, { env: agent.env, cwd }) };
}

/** A resolver's entries, as `key pattern` to value. */
export function contentsOf(resolver) {
  return Object.fromEntries(
    resolver.fetch('*').map(({ key, pattern, value }) => [`${key} ${pattern}`, value]),
  );
}
