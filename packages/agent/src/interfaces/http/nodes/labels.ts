import { checkText, KeyfallError, LIMITS } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { coversNode } from '../../../nodes/grants.ts';
import { listLabelled } from '../../../store/nodes.ts';
import type { HttpHost } from '../host.ts';
import { listOf, NODE_FAILURE, responses, shape, text } from '../schemas.ts';
import { nameOf } from './configurations.ts';
import { shownPath } from './ephemerals.ts';

const MEMBERS = shape({
  name: text(),
  ephemerals: listOf(shape({ id: text(), path: text() })),
  configurations: listOf(shape({ id: text(), name: text(), format: text() })),
});

export function addLabelRoutes(app: FastifyInstance, { services }: HttpHost): void {
  for (const kind of ['tag', 'link'] as const) {
    const schema = {
      tags: ['Tags and links'],
      summary: `List a ${kind}'s members`,
      response: responses(MEMBERS, NODE_FAILURE),
    };
    app.get<{ Params: { '*': string } }>(`/${kind}s/*`, { schema }, async (request) => {
      const name = checkText(`The ${kind}`, request.params['*'], LIMITS.nameBytes, 'INVALID_ARGUMENT');
      const members = (await listLabelled(services.store, kind, name)).filter(({ path }) =>
        coversNode(request.grant!, path),
      );
      if (members.length === 0)
        throw new KeyfallError('NOT_FOUND', `Nothing that this token may see has this ${kind}.`);
      return {
        name,
        ephemerals: members
          .filter(({ format }) => !format)
          .map(({ id, path }) => ({ id, path: shownPath(path) })),
        configurations: members
          .filter(({ format }) => format)
          .map(({ id, path, format }) => ({ id, name: nameOf(path), format })),
      };
    });
  }
}
