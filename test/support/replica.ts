import { parseDomains } from '../../packages/sdk/src/model/domains.ts';
import { EVERY_KEY } from '../../packages/sdk/src/model/glob.ts';
import { Replica } from '../../packages/sdk/src/replica/replica.ts';

/** A small replica that has something in every section. */
export function sampleReplica(count = 30) {
  const replica = new Replica(
    parseDomains([{ name: 'language', ignoreCase: true, parents: { gsw: 'de' } }, 'tenant']),
  );
  for (let n = 0; n < count; n++) {
    const change = {
      key: `key/${n % 3}`,
      slots: { language: n % 2 ? 'gsw' : 'fr', tenant: `t${n}` },
      changeSet: n % 7 === 0 ? 'draft' : undefined,
      expiresAt: n % 5 === 0 ? 4e12 + n : undefined,
      json: JSON.stringify(`Grüezi ${n}`),
    };
    replica.apply(change, { revision: n + 1, revisionId: 7 * n });
  }
  return replica;
}

export function entriesOf(replica) {
  return replica.entriesUnder(EVERY_KEY).map((entry) => replica.storedEntry(entry));
}
