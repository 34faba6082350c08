import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { type AgentOptions, startAgent, type TestAgent } from '../support/agent.ts';
import { callAgent } from '../support/clients.ts';

export function startHttpAgent({ args = [], ...options }: AgentOptions) {
  return startAgent({ ...options, args: ['--http', '0', '--log-level', 'debug', ...args] });
}

export function urlOf(agent: TestAgent): string {
  return /"http":"([^"]+)"/.exec(agent.log)[1];
}

let tokenCount = 0;

export function makeToken(agent: TestAgent, grant = {}) {
  return callAgent(agent, 'createToken', { name: `token${++tokenCount}`, role: 'admin', ...grant });
}

/** Unlike `fetch`, it sends the path and the headers exactly as given. `line` is such as `GET /healthz`. */
export async function send(
  agent: TestAgent,
  line: string,
  { token = '', headers = {}, body = undefined } = {},
) {
  const [method, path] = line.split(' ');
  const bytes = typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body;
  const length = bytes !== undefined &&
    !('transfer-encoding' in headers) && { 'content-length': Buffer.byteLength(bytes) };
  const all = { ...(token && { authorization: `Bearer ${token}` }), ...length, ...headers };
  const [response] = await once(
    request(urlOf(agent), { method, path, headers: all, agent: false }).end(bytes),
    'response',
  );
  const data = Buffer.concat(await response.toArray());
  const isJson = response.headers['content-type']?.startsWith('application/json') && data.length > 0;
  return {
    status: response.statusCode,
    headers: response.headers,
    data,
    text: data.toString(),
    json: isJson ? JSON.parse(data.toString()) : undefined,
  };
}

/** A webhook endpoint on loopback. `answer` gives each request's status, or nothing to leave it hanging. */
export async function startReceiver(port = 0) {
  const receiver = {
    origin: '',
    requests: [],
    answer: (_path: string): number | undefined => 204,
    headers: {},
    close: () => {},
  };
  const server = createServer(async (incoming, response) => {
    const body = Buffer.concat(await incoming.toArray()).toString();
    const status = receiver.answer(incoming.url);
    receiver.requests.push({
      path: incoming.url,
      headers: incoming.headers,
      body,
      event: body && JSON.parse(body),
      status,
      at: performance.now(),
      clientPort: incoming.socket.remotePort,
    });
    if (status) response.writeHead(status, { location: '/redirected', ...receiver.headers }).end();
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  receiver.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  receiver.close = () => server.close().closeAllConnections();
  return receiver;
}

/** Gathers server-sent events for the length of a test. */
export async function openEvents(agent: TestAgent, path: string, token: string, lastEventId?: string) {
  const headers = { authorization: `Bearer ${token}`, ...(lastEventId && { 'last-event-id': lastEventId }) };
  const [response] = await once(request(urlOf(agent), { path, headers }).end(), 'response');
  const stream = {
    events: [],
    hasEnded: false,
    close: () => response.destroy(),
    named: (name) => stream.events.filter(({ event }) => event === name),
  };
  let rest = '';
  response.setEncoding('utf8').on('data', (text) => {
    const blocks = (rest + text).split('\n\n');
    rest = blocks.pop();
    for (const block of blocks) {
      const fields = Object.fromEntries(block.split('\n').map((line) => line.split(/: (.*)/s)));
      stream.events.push({ ...fields, data: JSON.parse(fields.data) });
    }
  });
  response.on('error', () => {}).on('close', () => Object.assign(stream, { hasEnded: true }));
  onTestFinished(stream.close);
  return stream;
}
