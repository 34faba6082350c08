import { type ErrorCode, errorToData, KeyfallError, toKeyfallError } from '@keyfall/sdk/internal';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { describeForLog } from '../../database/errors.ts';

const STATUS_BY_CODE: Partial<Record<ErrorCode, number>> = {
  INVALID_ARGUMENT: 400,
  INVALID_KEY: 400,
  INVALID_VALUE: 400,
  INVALID_PATTERN: 400,
  INVALID_DOMAIN: 400,
  INVALID_RESOLVER: 400,
  INVALID_FILE: 400,
  UNKNOWN_DOMAIN: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  READ_ONLY: 403,
  NOT_FOUND: 404,
  UNKNOWN_NAMESPACE: 404,
  NAMESPACE_EXISTS: 409,
  DOMAIN_MISMATCH: 409,
  VERSION_CONFLICT: 409,
  HISTORY_UNAVAILABLE: 410,
  LIMIT_EXCEEDED: 413,
  SCHEMA_VIOLATION: 422,
  AGENT_UNAVAILABLE: 503,
  DATABASE_UNAVAILABLE: 503,
  WRITE_BLOCKED: 503,
  STORE_CHANGED: 503,
  OUTCOME_UNKNOWN: 504,
  CAPACITY_EXCEEDED: 507,
};

/** Each family of routes has its own conventional body for a failure. */
export type FailureBody = (error: KeyfallError, request: FastifyRequest, status: number) => object;

export const v1Failure: FailureBody = (error) => {
  const { code, message, details } = errorToData(error);
  return { ...(code === 'VERSION_CONFLICT' && details), code, message };
};

export const nodeFailure: FailureBody = ({ message }) => ({ result: 'failure', error_message: message });

/** `statusOf` is for a protocol that has fewer statuses than `/v1`. */
export function errorHandler(
  log: Logger,
  bodyOf: FailureBody,
  statusOf = (status: number, _request: FastifyRequest): number => status,
): (error: unknown, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const failure = fromFastify(error, request) ?? toKeyfallError(error);
    const isPrecondition =
      failure.code === 'VERSION_CONFLICT' &&
      ('if-match' in request.headers || 'if-none-match' in request.headers);
    const status = statusOf(isPrecondition ? 412 : (STATUS_BY_CODE[failure.code] ?? 500), request);
    // The route's template, never its URL, which may hold a node's path.
    if (status === 500)
      log.error({ route: request.routeOptions.url, error: describeForLog(error) }, 'A request failed');
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    if (status === 503) reply.header('retry-after', '1');
    // A caller without a token is told nothing of the database, such as its address.
    const isPrivate = status === 500 || (status > 500 && status < 507 && !request.grant);
    const shown = isPrivate ? new KeyfallError(failure.code, publicMessage(status)) : failure;
    void reply
      .code(status)
      .type('application/json')
      .send(bodyOf(shown, request, status));
  };
}

function publicMessage(status: number): string {
  if (status === 504) return 'The write may or may not have been applied. Read it to find out.';
  return status === 503
    ? 'The agent cannot reach its database now. Try again.'
    : "The request failed. The agent's log has the cause.";
}

function fromFastify(error: unknown, request: FastifyRequest): KeyfallError | undefined {
  if (error instanceof KeyfallError) return undefined;
  const { statusCode = 500, message, validation } = error as FastifyError;
  if (statusCode === 413) {
    return new KeyfallError(
      'LIMIT_EXCEEDED',
      `The body is over the limit of ${request.routeOptions.bodyLimit.toLocaleString('en')} bytes.`,
    );
  }
  if (validation?.[0]?.keyword === 'false schema') {
    const name = validation[0].instancePath.slice(1);
    return new KeyfallError(
      'INVALID_ARGUMENT',
      `This route cannot test ${name}. Use ifVersion or unchangedSince.`,
    );
  }
  const extra = validation?.[0]?.params.additionalProperty;
  return statusCode < 500
    ? new KeyfallError('INVALID_ARGUMENT', `${message}${extra ? ` (${extra})` : ''}.`, { cause: error })
    : undefined;
}
