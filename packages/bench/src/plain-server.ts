// A Fastify server with a constant route and, if a library is named, a page that it translates.
import type { AddressInfo } from 'node:net';
import Fastify from 'fastify';
import { pageRenderer } from './http/page.ts';

const app = Fastify();
app.get('/constant', (_request, reply) => void reply.send({ value: 'constant' }));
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
