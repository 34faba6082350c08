// A Fastify server with constant routes and, if a library is named, a page that it translates.
import type { AddressInfo } from 'node:net';
import Fastify from 'fastify';
import { pageRenderer } from './http/page.ts';

const app = Fastify();
app.get('/constant', (_request, reply) => void reply.send({ value: 'constant' }));
app.get('/v1/namespaces/:namespace/resolve', (_request, reply) => {
  void reply
    .headers({ 'keyfall-revision': 2, 'keyfall-status': 'live', etag: '"0123456789abcdefghijkl"' })
    .type('application/json; charset=utf-8')
    .send('{"key":"settings/area7/item7","pattern":"*","value":"v7.0","version":"2-0123abcd"}');
});
const [, , library] = process.argv;
if (library) {
  const render = await pageRenderer(library);
  app.get<{ Params: { page: string } }>('/pages/:page', ({ headers, params }, reply) => {
    void reply.send(render(headers['accept-language']!, Number(params.page)));
  });
}
await app.listen({ host: '127.0.0.1', port: 0 });
process.on('disconnect', () => process.exit());
process.send!((app.server.address() as AddressInfo).port);
