import { describe, expect, test } from 'vitest';
import { callAgent, failure } from '../support/clients.ts';
import { makeToken, send } from './client.ts';

export function describeNodeAccess(rig) {
  const local = (line, body?, headers = {}) => send(rig.first, line, { body, headers });
  const asAdmin = (line, body?) => send(rig.second, line, { token: rig.token, body });

  describe('a node that was written with a token', () => {
    test('shows a caller without one neither its bytes nor its version, and stays as it is', async () => {
      const { etag } = (await asAdmin('PUT /e/closed', 'hidden')).headers;
      const conditions = ['*', etag, '"other"'].flatMap((tag) => [
        { 'if-match': tag },
        { 'if-none-match': tag },
      ]);
      for (const method of ['GET', 'HEAD', 'PUT', 'DELETE']) {
        for (const [path, headers] of [
          ['/ephemerals/closed/', {}],
          ...conditions.map((c) => ['/e/closed', c]),
        ]) {
          const answer = await local(`${method} ${path}`, method === 'PUT' ? 'hidden' : undefined, headers);
          expect([answer.status, answer.headers.etag], method).toEqual([401, undefined]);
          expect(answer.text).not.toContain('hidden');
        }
      }
      expect(await asAdmin('GET /e/closed')).toMatchObject({ text: 'hidden', headers: { etag } });
    });

    test('is closed by a renewal but not by a read or a tag, and its path opens when it goes', async () => {
      await local('PUT /e/cron', 'same');
      await asAdmin('GET /e/cron');
      await asAdmin('PUT /e/cron/tag', { tags: 'jobs' });
      await send(rig.first, 'PUT /e/cron', { token: rig.token, headers: { 'if-none-match': '*' } });
      expect((await local('PUT /e/cron', 'same')).status).toBe(200);
      await asAdmin('PUT /e/cron', 'same');
      expect((await local('GET /e/cron')).status).toBe(401);
      await asAdmin('PUT /e/cron?ttl=1', 'same');
      await expect.poll(async () => (await local('PUT /e/cron', 'mine')).json.action).toBe('create');
      expect((await local('GET /e/cron')).text).toBe('mine');
      await local('DELETE /e/cron');
    });

    test('wins every race against callers without one', async () => {
      for (let round = 0; round < 20; round++) {
        const path = `/e/contested/${round}`;
        const answers = await Promise.all([
          local(`PUT ${path}`, 'open'),
          local(`DELETE ${path}`),
          asAdmin(`PUT ${path}`, 'hidden'),
          local(`PUT ${path}`, 'open'),
          local(`GET ${path}`),
        ]);
        expect(answers[4].text).not.toBe('hidden');
        expect((await asAdmin(`GET ${path}`)).text).toBe('hidden');
      }
    });
  });

  test('a token takes a namespace or a prefix, never both, and the list says what each reaches', async () => {
    const refusal = /--prefix limits nodes, not .*keys.* one token for each/;
    const both = await rig.first.cli(
      'token',
      'create',
      'both',
      '--namespace',
      'texts',
      '--prefix',
      'checkout',
    );
    expect([both.code > 0, both.stdout, both.stderr]).toEqual([true, '', expect.stringMatching(refusal)]);
    await expect(makeToken(rig.first, { namespace: 'texts', nodePrefix: 'a' })).rejects.toMatchObject(
      failure('INVALID_ARGUMENT', refusal),
    );
    await makeToken(rig.first, { name: 'of-keys', namespace: 'texts' });
    await makeToken(rig.first, { name: 'of-nodes', nodePrefix: 'acme/' });
    const { stdout } = await rig.first.cli('token', 'list');
    expect(stdout).toMatch(/^of-keys +admin +all in texts +none /m);
    expect(stdout).toMatch(/^of-nodes +admin +none +under \/ephemerals\/acme /m);
  });

  test("a watch on a namespace that is gone tells its token no other namespace's name", async () => {
    await asAdmin('PUT /v1/namespaces/neighbour', { domains: [] });
    const token = await makeToken(rig.first, { namespace: 'gone' });
    const body = { path: '/namespaces/gone/*', endpoint: rig.receiver.origin };
    const { status, text } = await send(rig.second, 'POST /watches', { token, body });
    expect([status, /neighbour|space\d/.test(text)]).toEqual([404, false]);
  });

  test('one of several who create or revoke a token at once succeeds', async () => {
    for (const method of ['createToken', 'revokeToken']) {
      const params = { name: 'contested', ...(method === 'createToken' && { role: 'read' }) };
      const outcomes = await Promise.allSettled(
        [rig.first, rig.second, rig.first, rig.second].map((agent) => callAgent(agent, method, params)),
      );
      expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    }
  });
}
