import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';

const FOLDER = new URL('./console/', import.meta.url);

const ASSETS = [
  { url: '/console', file: 'index.html', type: 'text/html' },
  { url: '/console/main.js', file: 'main.js', type: 'text/javascript' },
  { url: '/console/style.css', file: 'style.css', type: 'text/css' },
  { url: '/console/icon.svg', file: 'icon.svg', type: 'image/svg+xml' },
];

const HEADERS = {
  'cache-control': 'no-cache',
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

/** The page holds no data, so it needs no token. What it shows comes from /v1. */
export function addConsoleRoutes(app: FastifyInstance): void {
  const options = { config: { access: 'public' }, schema: { hide: true } } as const;
  for (const { url, file, type } of ASSETS) {
    app.get(url, options, async (_request, reply) => {
      const bytes = await readFile(new URL(file, FOLDER));
      return reply.headers(HEADERS).type(`${type}; charset=utf-8`).send(bytes);
    });
  }
  // Every address in the page is relative, so that a proxy may put it under a prefix.
  app.get('/console/', options, (_request, reply) => reply.redirect('../console'));
}
