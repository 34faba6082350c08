import { randomUUID } from 'node:crypto';
import { encodeMessage } from '@keyfall/sdk/internal';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { damage } from '../support/damage.ts';
import { hasPostgres } from '../support/postgres.ts';
import { answerTo, call, HELLO } from './raw-client.ts';
import { CREATE, Scene } from './scene.ts';

const namespace = 'fuzzed';
const NESTED = '@nested@';

/** A valid call of each method and each kind of write, to be spoilt in one place. */
function validCalls(): [method: string, params: object][] {
  const envelope = { namespace, requestId: randomUUID(), deadline: Date.now() + 60_000, message: 'Why' };
  const domains = [{ name: 'tenant', ignoreCase: false, parents: { a: 'b' } }];
  const set = { op: 'set', key: 'k', value: { a: [1] }, pattern: { tenant: 'a' } };
  const upload = { namespace, domains, uploadId: randomUUID() };
  const writes = [
    {
      op: 'batch',
      operations: [{ ...set, changeSet: 'c', description: 'd', ttlSeconds: 9, ifAbsent: false }],
    },
    { op: 'batch', operations: [{ ...set, keepExpiry: true, ttlSeconds: 9, message: 'm' }] },
    { op: 'batch', operations: [{ op: 'delete', key: 'k', pattern: 'a', ifVersion: '1-00000000' }] },
    { op: 'define', key: 'k', value: 1, description: 'd' },
    { op: 'deleteKey', key: 'k' },
    { op: 'deleteAll', glob: 'k*', pattern: 'a' },
    { op: 'publishChangeSet', name: 'c', force: true },
    { op: 'deleteChangeSet', name: 'c' },
    { op: 'addDomains', domains: ['plan'], before: 'tenant' },
    { op: 'setParents', domain: 'tenant', parents: { a: 'b' } },
  ];
  const from = { origin: 'store/namespace', revision: 1, revisionId: 1 };
  return [
    ...writes.map((write) => ['write', { ...envelope, write }]),
    ['subscribe', { namespace, create: domains, from, confirmedAt: 1, adopt: true }],
    ['history', { namespace, key: 'k', limit: 5, before: '9:9' }],
    ['descriptions', { namespace, glob: 'k*', exact: false }],
    ['createNamespace', { ...envelope, domains }],
    ['dropNamespace', { ...envelope, namespace: 'missing' }],
    ['setSchema', { ...envelope, glob: 'typed/*', schema: { type: 'number' }, force: true }],
    ['upload', { ...upload, part: 1, keys: [{ key: 'k', set: { '*': 1 }, delete: ['de'] }] }],
    ['import', { ...envelope, ...upload, parts: 0 }],
    ['excerpt', { namespace, glob: { text: 'k', isPrefix: true }, changeSet: 'draft', mustBeCurrent: true }],
    ['previewRollback', { namespace, key: 'k', revision: 1, limit: 5 }],
    ['rollback', { ...envelope, key: 'k', revision: 1 }],
    ['stageRestore', { base64: 'e30K' }],
    ['restore', { replacing: [namespace], message: 'm' }],
    ['retention', { days: 9, changes: 99 }],
    ['dump', { history: true }],
    ...['sync', 'status', 'namespaces', 'readDump', 'previewRestore', 'constructor'].map((name) => [
      name,
      {},
    ]),
  ];
}

const AWKWARD = [
  ...[undefined, null, true, '', '*', '\0', '\ud800', '__proto__', 'x'.repeat(5000), NESTED],
  ...[0, -1, 1.5, 2 ** 31, 2 ** 47, Number.MAX_SAFE_INTEGER, 1e308],
  ...[[], [null], {}, { toString: 1, constructor: null }, JSON.parse('{"__proto__": "a", "\\u0000": "b"}')],
];

/** Copies of a value, each with one part, or the whole, replaced. */
function spoilt(value, replacement) {
  const inside = Object.entries(typeof value === 'object' ? value : {}).flatMap(([name, member]) =>
    spoilt(member, replacement).map((other) =>
      Array.isArray(value) ? value.with(Number(name), other) : { ...value, [name]: other },
    ),
  );
  return [replacement, ...inside];
}

function frameOf(json: string, length = Buffer.byteLength(json), kind = 'J') {
  const frame = Buffer.from(`....${kind}${json}`);
  frame.writeUInt32BE(length);
  return frame;
}

describe.skipIf(!hasPostgres).concurrent('an agent with bad clients', () => {
  const scene = new Scene();
  let running: Awaited<ReturnType<Scene['running']>>;
  beforeAll(async () => {
    running = await scene.running();
    await scene.service(running.agent, { namespace, ...CREATE });
  });
  afterAll(async () => {
    try {
      const { agent, service } = running;
      await service.set('limit', 2);
      expect(service.errors).toEqual([]);
      expect(agent.log.match(/.*("level":50|Warning).*/g)).toBeNull();
    } finally {
      await scene.close();
    }
  });

  const after = (frame) => Buffer.concat([HELLO, frame]);
  test.for([
    ['never says hello', Buffer.alloc(0), /no hello/],
    ['stops in the middle of its hello', HELLO.subarray(0, 9), /no hello/],
    ['calls before its hello', call('status', {}), /no hello/],
    ['speaks HTTP', Buffer.from('GET / HTTP/1.1\r\n\r\n'), /unknown kind/],
    [
      'speaks a later version',
      encodeMessage({ type: 'hello', protocol: 2 }),
      /version 2.*version 1.*same release/,
    ],
    ['names no version', encodeMessage({ type: 'hello' }), /version unknown/],
    ['sends a huge hello', frameOf(' '.repeat(2 ** 17), 2 ** 26), /no hello/],
    ['announces an oversize frame', after(frameOf('', 2 ** 26 + 2 ** 16 + 1)), /64 MiB/],
    ['sends bytes', after(frameOf('abc', 3, 'B')), /frame of bytes/],
    ['sends broken JSON', after(frameOf('{"type"')), /not a JSON object/],
    ['says hello twice', after(HELLO), /not a call/],
    ['calls without an id', after(encodeMessage({ type: 'call', method: 'status' })), /not a call/],
  ])('dismisses one that %s', async ([, bytes, reason], { expect }) => {
    expect(await answerTo(running.agent, bytes)).toMatchObject({
      type: 'goodbye',
      error: { code: 'PROTOCOL_ERROR', message: expect.stringMatching(reason) },
    });
  });

  test('outlives damaged streams', async ({ expect }) => {
    const stream = Buffer.concat([HELLO, call('subscribe', { namespace }), call('status', {}, 2)]);
    const codes = new Set();
    for (const harm of fc.sample(damage, { seed: 4, numRuns: 300 }))
      codes.add((await answerTo(running.agent, harm(stream), { thenEnd: true }))?.error?.code);
    expect(codes).toContain('PROTOCOL_ERROR');
    expect(codes).not.toContain('INTERNAL');
  });

  test('answers any params, and blames neither itself nor the database', async ({ expect }) => {
    const faults = new Set();
    const codes = new Set();
    const replacements = [
      ...AWKWARD,
      ...fc.sample(fc.jsonValue({ stringUnit: 'binary' }), { seed: 4, numRuns: 4 }),
    ];
    const tryCall = async (method, params) => {
      // With an id of its own, so that it is not answered from the record of another.
      const json = JSON.stringify({ type: 'call', id: 1, method, params }).replace(
        /(?<="requestId":")[\da-f-]{36}/,
        randomUUID(),
      );
      const nested = json.replace(`"${NESTED}"`, '['.repeat(20_000) + ']'.repeat(20_000));
      const answer = await answerTo(running.agent, after(frameOf(nested)));
      const code = answer?.error?.code;
      codes.add(code);
      if (!answer || ['INTERNAL', 'DATABASE_ERROR', 'OUTCOME_UNKNOWN'].includes(code))
        faults.add(`${json.slice(0, 400)} ${code} ${answer?.error.message}`);
    };
    for (const replacement of replacements) {
      const calls = validCalls().flatMap(([method, params]) =>
        spoilt(params, replacement).map((each) => [method, each]),
      );
      await Promise.all(
        Array.from({ length: 16 }, async () => {
          while (calls.length > 0) await tryCall(...calls.pop());
        }),
      );
    }
    expect([...faults]).toEqual([]);
    expect([...codes]).toEqual(
      expect.arrayContaining([undefined, 'INVALID_ARGUMENT', 'INVALID_PATTERN', 'LIMIT_EXCEEDED']),
    );
  });
});
