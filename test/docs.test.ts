// Runs the examples of each page in order, in an empty folder, against a fresh agent.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnvironment, ROOT, startAgent, startNode, temporaryFolder } from './support/agent.ts';
import { databaseIfAny, freePort, hasPostgres, psql } from './support/postgres.ts';

const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => {
    const text = readFileSync(join(ROOT, path), 'utf8');
    const blocks = (language) =>
      [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map((match) => match[1]);
    return { path, text, scripts: blocks('js'), sessions: blocks('console'), statements: blocks('sql') };
  });

/** A line `expression; // → value` asserts that value. */
function withAssertions(script) {
  const checked = script.replace(/^(\s*)(.+); \/\/ → (.+)$/gm, '$1assertEqual($2, $3);');
  return `import { deepStrictEqual as assertEqual } from 'node:assert';\n${checked}`;
}

/** In a session, a line that starts with `$ ` is a command, and the lines after it are its output. */
async function runSession(session, options) {
  for (const step of session.split(/^\$ /m).slice(1)) {
    const [command, ...lines] = step.split('\n');
    const { stdout } = await promisify(execFile)(
      'bash',
      ['-c', `exec </dev/null 2>&1\n${command}`],
      options,
    ).catch((failure) => failure);
    const shown = lines.join('\n').trimEnd();
    const pieces = shown.split('…').map((piece) => piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    expect(stdout.trimEnd(), command).toMatch(new RegExp(`^${pieces.join('.*')}$`, 's'));
    if (!shown.includes('error: ')) expect(stdout, command).not.toMatch(/^error: /m);
  }
}

test.for(
  pages.filter(
    ({ scripts, sessions, statements }) => scripts.length + sessions.length + statements.length > 0,
  ),
)('the examples in $path work', async ({ scripts, sessions, statements }, { skip }) => {
  skip(statements.length > 0 && !hasPostgres, 'psql needs Postgres');
  const url = await databaseIfAny();
  const port = await freePort();
  const agent = await startAgent({ url, args: ['--http', String(port)] });
  const cwd = temporaryFolder();
  onTestFinished(async () => {
    await agent.destroy();
    rmSync(cwd, { recursive: true });
  });
  symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));

  const PATH = [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter);
  for (const session of sessions)
    await runSession(session.replaceAll('localhost:5678', `localhost:${port}`), {
      cwd,
      env: { ...cleanEnvironment, ...agent.env, PATH },
    });
  for (const statement of statements) await psql(url, statement);
  writeFileSync(join(cwd, 'examples.mjs'), withAssertions(scripts.join('\n')));
  expect(await startNode(['examples.mjs'], { cwd, env: agent.env }).ended).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test.for(pages)('the links in $path lead somewhere', ({ path, text }) => {
  const links = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(ROOT, dirname(path), file) : join(ROOT, path);
    if (!existsSync(target) || !anchor) return !existsSync(target);
    const headings = [...readFileSync(target, 'utf8').matchAll(/^#+ (.+)$/gm)];
    return !headings.some(
      ([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-') === anchor,
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
