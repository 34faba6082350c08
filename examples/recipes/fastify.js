import Fastify from 'fastify';
import { context, setting } from './request-context.js';

export const app = Fastify();

// After the body is parsed, so that no stream's callback can lose the context.
app.addHook('preValidation', (request, _reply, done) => {
  context.run({ tenant: request.headers['x-tenant'] }, done);
});

app.post('/orders', async () => ({ currency: setting('currency', 'EUR') }));
