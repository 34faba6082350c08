// The baseline for HTTP: a Fastify route that returns a constant. It tells its parent the port.
import type { AddressInfo } from 'node:net';
import Fastify from 'fastify';

const app = Fastify();
app.get('/constant', (_request, reply) => void reply.send({ value: 'constant' }));
await app.listen({ host: '127.0.0.1', port: 0 });
process.on('disconnect', () => process.exit());
process.send!((app.server.address() as AddressInfo).port);
