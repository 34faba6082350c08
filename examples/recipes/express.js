import express from 'express';
import { context, setting } from './request-context.js';

export const app = express();

app.use(express.json());
// After the body is parsed, so that no stream's callback can lose the context.
app.use((request, _response, next) => {
  context.run({ tenant: request.get('x-tenant') }, next);
});

app.post('/orders', (_request, response) => response.json({ currency: setting('currency', 'EUR') }));
