import { randomUUID } from 'node:crypto';
import type { Domain } from '@keyfall/sdk';
import { KeyfallError, type Position, type Translations, type WriteResult } from '@keyfall/sdk/internal';
import type { Address, FileEntry } from '../../../catalogs/compare.ts';
import { decodePage, encodePage, idOf, type Page } from '../../../catalogs/manifest.ts';
import type { KeyUpload } from '../../../operations/import.ts';
import type { PageAddress } from '../../../store/manifests.ts';
import { type AgentClient, BULK_TIMEOUT_MS } from '../admin.ts';

export interface Delivery {
  namespace: string;
  domains: readonly Domain[];
  translations: Translations | undefined;
  writes: readonly FileEntry[];
  deletes: readonly Address[];
  source: string;
  scope: string;
  since: Position;
  /** The ids of the manifest's pages as they were read. */
  oldPages: string[];
  manifest: readonly Page[];
}

interface Part {
  keys: KeyUpload[];
  entries: number;
  characters: number;
}

/** Enough to keep the agent and the database busy while the next call is encoded. */
const CALLS_IN_FLIGHT = 3;
const PART_ENTRIES = 5000;
const PART_CHARACTERS = 2_000_000;

export async function fetchPages(
  agent: AgentClient,
  namespace: string,
  addresses: readonly PageAddress[],
): Promise<Page[]> {
  const pages: Page[] = [];
  await inTurns(addresses.entries(), async ([index, address]) => {
    const content = await agent.call('readManifest', { namespace, ...address }, BULK_TIMEOUT_MS);
    if (content === null) {
      throw new KeyfallError(
        'VERSION_CONFLICT',
        'Another import ran meanwhile, and nothing was written. Run it again.',
      );
    }
    pages[index] = decodePage(content);
  });
  return pages;
}

/** Stages the differences, then merges them in one transaction. `onStaged` gets the share that is staged. */
export async function deliver(
  agent: AgentClient,
  delivery: Delivery,
  onStaged: (fraction: number) => void,
): Promise<WriteResult> {
  const { namespace, domains, translations, source, scope, since, oldPages } = delivery;
  const upload = { namespace, domains, uploadId: randomUUID() };
  const total = delivery.writes.length + delivery.deletes.length;
  let parts = 0;
  let staged = 0;
  await inTurns(partsOf(delivery), async ({ keys, entries }) => {
    await agent.call('upload', { ...upload, part: ++parts, keys }, BULK_TIMEOUT_MS);
    staged += entries;
    onStaged(staged / total);
  });

  const pages = { uploadId: randomUUID(), parts: 0 };
  const dropped = new Set(oldPages);
  await inTurns(delivery.manifest.values(), async (page) => {
    const content = encodePage(page);
    if (dropped.delete(idOf(content))) return;
    await agent.call(
      'uploadManifest',
      { uploadId: pages.uploadId, part: ++pages.parts, content },
      BULK_TIMEOUT_MS,
    );
  });
  onStaged(1);
  const provenance = { source, scope, since, pages: oldPages, droppedPages: [...dropped], ...pages };
  return agent.write('import', { ...upload, parts, translations, provenance }, BULK_TIMEOUT_MS);
}

/**
 * The changes, in pieces that the agent can check without holding up its other clients. They go in order of
 * key, which the database indexes a third faster.
 */
function* partsOf({ writes, deletes }: Delivery): Generator<Part> {
  const byKey = new Map<string, (Address & Partial<FileEntry>)[]>();
  for (const change of deletes.concat(writes))
    byKey.get(change.key)?.push(change) ?? byKey.set(change.key, [change]);
  let part: Part = { keys: [], entries: 0, characters: 0 };
  for (const key of [...byKey.keys()].sort()) {
    const changes = byKey.get(key)!;
    for (const [index, { pattern, entry }] of changes.entries()) {
      // A key that spans two parts would keep the second from counting as all new.
      const room = index === 0 ? Math.min(changes.length, PART_ENTRIES) : 1;
      if (part.entries + room > PART_ENTRIES || part.characters >= PART_CHARACTERS) {
        yield part;
        part = { keys: [], entries: 0, characters: 0 };
      }
      // Without a prototype, since a pattern may be any text.
      if (index === 0 || part.entries === 0)
        part.keys.push({ key, set: Object.setPrototypeOf({}, null), delete: [] });
      const upload = part.keys.at(-1)!;
      if (entry) upload.set[pattern] = entry.value;
      else upload.delete.push(pattern);
      part.entries++;
      part.characters += key.length + pattern.length + (entry?.size ?? 0);
    }
  }
  if (part.entries > 0) yield part;
}

/** The workers share one iterator. After a failure the connection closes, which stops the others. */
async function inTurns<Item>(
  items: IterableIterator<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const worker = async (): Promise<void> => {
    for (const item of items) await work(item);
  };
  await Promise.all(Array.from({ length: CALLS_IN_FLIGHT }, worker));
}
