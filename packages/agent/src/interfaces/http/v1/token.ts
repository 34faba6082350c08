import type { FastifyInstance } from 'fastify';
import { ROLES } from '../../../store/tokens.ts';
import { oneOfTexts, responses, shape, text } from '../schemas.ts';

export function addTokenRoute(app: FastifyInstance): void {
  const schema = {
    tags: ['Tokens'],
    summary: "The name and role of the request's token",
    response: responses(shape({ name: text(), role: oneOfTexts(...ROLES) })),
  };
  app.get('/v1/token', { schema }, ({ grant }) => ({ name: grant!.name, role: grant!.role }));
}
