// What `npm start` runs: an agent on the embedded store, the example service, and one live change.
import { execFile, fork, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const root = fileURLToPath(new URL('..', import.meta.url));
const cli = join(root, 'packages/agent/bin/keyfall.js');
const dataDir = process.argv[2] ?? join(root, '.keyfall');
const shownDataDir = process.argv[2] ?? relative(root, dataDir);

// A socket's path holds about a hundred bytes, which a deep checkout uses up.
const isDeep = Buffer.byteLength(dataDir) > 85;
const socket = join(
  tmpdir(),
  `keyfall-${createHash('sha256').update(dataDir).digest('hex').slice(0, 12)}.sock`,
);

// Whatever real store the shell points at, the example stays out of it.
const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('KEYFALL_'));
const env = {
  ...Object.fromEntries(inherited),
  KEYFALL_DATA_DIR: dataDir,
  ...(isDeep && { KEYFALL_SOCKET: socket }),
};
const keyfall = (...args) => promisify(execFile)(process.execPath, [cli, ...args], { env });

const isFree = (port) =>
  new Promise((resolve) => {
    const probe = createServer().on('error', () => resolve(false));
    probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
  });
const port = (await isFree(5678)) ? '5678' : '0';

console.log(`Starting an agent, with its data in ${shownDataDir}`);
const agent = spawn(process.execPath, [cli, 'agent', '--http', port], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
agent.on('exit', (code) => process.exit(code ?? 1));
process.on('exit', () => agent.kill());
const url = await new Promise((resolve) => {
  createInterface(agent.stdout).on('line', (line) => {
    const { level, msg, http } = JSON.parse(line);
    if (msg === 'Ready') resolve(http);
    else if (level > 30) console.error(line);
  });
});

let service;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    service?.kill();
    agent.kill();
  });
}

// Only at the first start, so that the reader's own edits stay.
const namespaces = JSON.parse((await keyfall('namespace', 'list', '--json')).stdout);
if (!namespaces.some(({ name }) => name === 'texts')) {
  await keyfall(
    'import',
    'texts',
    join(root, 'examples/locales'),
    '--source-language',
    'en',
    '--domains',
    'partner',
  );
}

// Only a token's hash is stored, so each start replaces the last one's.
const tokens = JSON.parse((await keyfall('token', 'list', '--json')).stdout);
if (tokens.some(({ name }) => name === 'example')) await keyfall('token', 'revoke', 'example', '--yes');
const token = (await keyfall('token', 'create', 'example', '--role', 'admin')).stdout.trim();

console.log('\nexamples/service.js reads from memory:');
service = fork(join(root, 'examples/service.js'), { env });
await once(service, 'message');

console.log('\nAnother process writes, and the service sees it:');
await keyfall(
  'set',
  'texts',
  'departure',
  `Nächste Abfahrt um ${new Date().toLocaleTimeString('de')}`,
  'language=de',
);

console.log(`
Open the console, signed in:

  ${url}/console#token=${token}

Or try these in another terminal, in this folder:

  export ${isDeep ? `KEYFALL_SOCKET=${socket}` : `KEYFALL_DATA_DIR=${shownDataDir}`}
  npx keyfall set texts greeting Grüezi language=de country=CH
  npx keyfall explain texts greeting language=de country=CH
  npx keyfall history texts greeting

Press Ctrl-C to stop.
`);
