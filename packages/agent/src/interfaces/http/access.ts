import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import { coversNamespace, hasRole } from '../../nodes/grants.ts';
import type { Tokens } from '../../nodes/tokens.ts';
import type { Role, StoredToken } from '../../store/tokens.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Absent on the routes that took the request without a token. */
    grant: StoredToken | undefined;
  }
  interface FastifyContextConfig {
    /** The least role that may call the route. Without it: `read` for GET and HEAD, and else `write`. */
    access?: Role | 'public';
    /** Whether a local caller may make this request without a token. */
    isOpen?: (request: FastifyRequest) => boolean;
  }
}

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;
const FORWARDING_HEADER = /^(forwarded|via|x-forwarded-.*|x-original-.*|x-envoy-.*|.*-ip|cf-ray)$/;

export function isLoopback(address: string): boolean {
  return address === '::1' || address.startsWith('127.');
}

export function secretOf(request: FastifyRequest): string | undefined {
  const header = request.headers.authorization;
  return header !== undefined && header.slice(0, 7).toLowerCase() === 'bearer '
    ? header.slice(7).trim()
    : undefined;
}

/** Every route needs a token unless it says otherwise. This runs before any body is read. */
export function guardRoutes(app: FastifyInstance, tokens: Tokens, hasOpenRoutes: () => boolean): void {
  app.decorateRequest('grant', undefined);
  // A hook for each route, because looking a request's route up costs as much as a look-up does.
  app.addHook('onRoute', (route) => {
    const { access, isOpen } = route.config ?? {};
    if (access === 'public') return;
    const guard: onRequestHookHandler = (request, _reply, done) => {
      const secret = secretOf(request);
      if (secret === undefined) {
        const mayBeOpen = request.headers.authorization === undefined && isOpen?.(request) && hasOpenRoutes();
        return done(mayBeOpen ? refuseUnlessLocal(request) : unauthorized('This route needs a token.'));
      }
      const role = access ?? (request.method === 'GET' || request.method === 'HEAD' ? 'read' : 'write');
      const known = tokens.find(secret);
      if (known) return done(admit(request, known, role));
      tokens
        .findFresh(secret)
        .then(
          (grant) => done(grant ? admit(request, grant, role) : unauthorized('The token is not known.')),
          done,
        );
    };
    route.onRequest = [guard, ...[route.onRequest ?? []].flat()];
  });
}

function admit(request: FastifyRequest, grant: StoredToken, role: Role): KeyfallError | undefined {
  request.grant = grant;
  if (!hasRole(grant, role)) return lacksRole(role);
  const { namespace } = request.params as { namespace?: string };
  return namespace === undefined || coversNamespace(grant, namespace) ? undefined : outOfScope();
}

export function lacksRole(role: Role): KeyfallError {
  return new KeyfallError('FORBIDDEN', `This needs a token with the role ${role}.`);
}

export function outOfScope(): KeyfallError {
  return new KeyfallError('FORBIDDEN', "This is outside the token's namespace or node prefix.");
}

export function unauthorized(problem: string): KeyfallError {
  return new KeyfallError(
    'UNAUTHORIZED',
    `${problem} Make one with "keyfall token create", and send it as "Authorization: Bearer TOKEN".`,
  );
}

/** A browser, or a proxy, can reach a loopback port on behalf of somebody who is not on this host. */
function refuseUnlessLocal({ headers, raw }: FastifyRequest): KeyfallError | undefined {
  let sign: string | undefined;
  if (!LOOPBACK_HOST.test(headers.host ?? '')) sign = 'names another host';
  else if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`)
    sign = 'comes from a web page';
  else if (!['none', 'same-origin', undefined].includes(headers['sec-fetch-site']))
    sign = 'comes from a web page';
  else if (Object.keys(headers).some((name) => FORWARDING_HEADER.test(name))) sign = 'came through a proxy';
  // Left to its defaults, nginx adds no header and rewrites the host, but speaks HTTP/1.0.
  else if (raw.httpVersion === '1.0') sign = 'uses HTTP/1.0, as proxies do';
  return sign === undefined
    ? undefined
    : new KeyfallError('FORBIDDEN', `A request that ${sign} needs a token.`);
}
