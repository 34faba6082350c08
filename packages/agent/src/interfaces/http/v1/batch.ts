import type { BatchOperation } from '@keyfall/sdk';
import { KeyfallError, LIMITS, runInSlices, type Steps } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { HttpHost } from '../host.ts';
import { whenFinished } from '../large-answers.ts';
import { anyJson, flag, listOf, mapOf, oneOfTexts, shape, text } from '../schemas.ts';
import { NAMESPACE_URL, type NamespaceRequest } from './context.ts';
import { DETAILS, PLACE } from './entries.ts';
import { commit, MESSAGE, WRITE_HEADERS, WRITTEN } from './writing.ts';

/** Each may hold 64 MiB, and several times that while it is parsed. */
const MAX_LARGE_BATCHES = 2;

const OPERATION = shape(
  { op: oneOfTexts('set', 'delete'), key: text() },
  {
    ...PLACE,
    ...DETAILS,
    pattern: { anyOf: [text(), mapOf({ type: ['string', 'number', 'boolean'] })] },
    value: anyJson(),
    ifVersion: text(),
    ifAbsent: flag(),
  },
);

export function addBatchRoute(app: FastifyInstance, { services }: HttpHost): void {
  let largeBatches = 0;
  app.post(
    `${NAMESPACE_URL}/batch`,
    {
      bodyLimit: LIMITS.batchBytes,
      // Fastify would check a million operations in one go, so it is told of them only for the document.
      config: { documentedBody: shape({ operations: listOf(OPERATION) }, MESSAGE) },
      schema: {
        tags: ['Entries'],
        summary: 'Set and delete entries, atomically',
        querystring: shape({}),
        headers: WRITE_HEADERS,
        body: shape({ operations: { type: 'array' } }, MESSAGE),
        response: WRITTEN,
      },
      async preParsing(request, reply) {
        if (Number(request.headers['content-length']) <= LIMITS.valueBytes) return;
        if (largeBatches >= MAX_LARGE_BATCHES)
          throw new KeyfallError(
            'AGENT_UNAVAILABLE',
            'The agent is busy with other large batches. Try again.',
          );
        largeBatches++;
        whenFinished(reply, () => largeBatches--);
      },
    },
    async (request) => {
      const asked = request as NamespaceRequest<unknown, { operations: BatchOperation[]; message?: string }>;
      await runInSlices(checkOperations(request, asked.body.operations));
      return commit(services, asked, { op: 'batch', ...asked.body });
    },
  );
}

function* checkOperations(request: FastifyRequest, operations: readonly unknown[]): Steps<void> {
  const isValid = request.compileValidationSchema(OPERATION, 'body');
  for (const [index, operation] of operations.entries()) {
    if (!isValid(operation)) {
      const { instancePath, message, params } = isValid.errors![0]!;
      const extra = params.additionalProperty ? ` (${params.additionalProperty})` : '';
      throw new KeyfallError(
        'INVALID_ARGUMENT',
        `body/operations/${index}${instancePath} ${message}${extra}.`,
      );
    }
    yield;
  }
}
