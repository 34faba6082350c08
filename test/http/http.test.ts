import { afterAll, beforeAll, describe } from 'vitest';
import { STORES } from '../support/agent.ts';
import { makeToken, startHttpAgent, startReceiver } from './client.ts';
import { describeNodes } from './nodes.ts';
import { describeOfrep } from './ofrep.ts';
import { describeV1 } from './v1.ts';
import { describeV1Writes } from './v1-writes.ts';
import { describeWatchers } from './watchers.ts';

for (const { store, isAvailable, options } of STORES) {
  describe.skipIf(!isAvailable)(`HTTP, on ${store}`, () => {
    const rig = {};
    beforeAll(async () => {
      rig.receiver = await startReceiver();
      const settings = { ...(await options()), args: ['--webhook-allow', rig.receiver.origin] };
      [rig.first, rig.second = rig.first] = await Promise.all([
        startHttpAgent(settings),
        settings.url && startHttpAgent(settings),
      ]);
      rig.token = await makeToken(rig.first);
    });
    afterAll(async () => {
      await Promise.all([rig.first?.destroy(), rig.second?.destroy()]);
      rig.receiver?.close();
    });
    describeV1(rig);
    describeV1Writes(rig);
    describeOfrep(rig);
    describeNodes(rig);
    describeWatchers(rig);
  });
}
