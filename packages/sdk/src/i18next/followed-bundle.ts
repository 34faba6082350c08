import type { LiveData } from '../live/live-data.ts';
import type { Steps } from '../model/steps.ts';
import type { LocaleTexts } from './locale-texts.ts';
import { type Resources, ResourceTree } from './resources.ts';

/** Where i18next keeps one language of one of its namespaces. */
export interface BundleSlot {
  separator: string | false;
  /** What the bundle's keys start with in Keyfall. */
  prefix(): string;
  /** The object that i18next reads from, if it has one. */
  current(): Resources | undefined;
  /** Hands over new resources, or says that the current ones have changed. */
  publish(resources: Resources): void;
}

/** Up to this many texts are changed in place, in one go. For more, a new bundle is built beside the old one. */
const MAX_PATCHED_TEXTS = 200;
/** Writes that come during a catch-up are taken into it, but only this often, so that it ends however many come. */
const MAX_PASSES = 4;
const KEYS_PER_SCAN = 128;

/** Keeps one bundle of an i18next instance current. However long that takes, readers see it change in one step. */
export class FollowedBundle {
  readonly texts: LocaleTexts;
  /** Whether the steps of `catchUp` are under way. They take in whatever is noted meanwhile. */
  isBusy = false;
  private readonly data: LiveData;
  private readonly slot: BundleSlot;
  private prefix = '';
  private tree: ResourceTree;
  /** The keys of the writes that it has not yet looked at, or nothing if it must be built afresh. */
  private backlog: ReadonlySet<string>[] | undefined = undefined;

  constructor(data: LiveData, texts: LocaleTexts, slot: BundleSlot) {
    this.data = data;
    this.texts = texts;
    this.slot = slot;
    this.tree = new ResourceTree(slot.separator);
  }

  /** Notes a write's keys or, without them, that any text may have changed. Returns how many keys it must look at. */
  note(keys: ReadonlySet<string> | undefined): number {
    if (!this.isBusy && this.tree.texts.size === 0 && !this.texts.isStored) return 0;
    const { count } = this.data.replica.keys;
    const behind = this.backlog?.reduce((sum, { size }) => sum + size, 0) ?? 0;
    if (keys && this.backlog && behind <= count && this.slot.prefix() === this.prefix) {
      this.backlog.push(keys);
      return behind + keys.size;
    }
    this.backlog = undefined;
    return Math.max(count, 1);
  }

  /** The caller sets `isBusy`, because the first step may have to wait for its turn. */
  *catchUp(): Steps<void> {
    try {
      while (this.backlog?.length !== 0) yield* this.advance();
    } finally {
      this.isBusy = false;
    }
  }

  private *advance(): Steps<void> {
    let rebuilt: ResourceTree | undefined;
    const differing = new Set<string>();
    for (let pass = 0; pass < MAX_PASSES && this.backlog?.length !== 0; pass++) {
      const { backlog } = this;
      this.backlog = [];
      for (const keys of backlog ?? []) {
        for (const key of keys) {
          if (differing.size > MAX_PATCHED_TEXTS && !rebuilt) break;
          if (rebuilt) this.update(rebuilt, key);
          else if (this.differs(key)) differing.add(key);
          yield;
        }
      }
      if (!backlog || (!rebuilt && differing.size > MAX_PATCHED_TEXTS)) rebuilt = yield* this.build();
    }
    if (rebuilt) {
      this.tree = rebuilt;
    } else if (differing.size > 0) {
      // i18next keeps a shallow copy of what it is handed, so the top level to change is its own.
      this.tree.root = this.slot.current() ?? this.tree.root;
      for (const key of differing) this.update(this.tree, key);
    } else {
      return;
    }
    this.slot.publish(this.tree.root);
  }

  private *build(): Steps<ResourceTree> {
    const tree = new ResourceTree(this.slot.separator);
    this.prefix = this.slot.prefix();
    for (const key of this.texts.isStored ? this.keysFrom(this.prefix) : []) yield this.update(tree, key);
    return tree;
  }

  private differs(key: string): boolean {
    return (
      key.startsWith(this.prefix) &&
      this.tree.texts.get(key.slice(this.prefix.length)) !== this.texts.get(key)
    );
  }

  private update(tree: ResourceTree, key: string): void {
    const { prefix } = this;
    if (!key.startsWith(prefix)) return;
    const name = key.slice(prefix.length);
    const value = this.texts.get(key);
    if (value !== undefined) tree.set(name, value);
    else
      tree.delete(name, (start) =>
        Array.from(this.keysFrom(prefix + start), (each) => each.slice(prefix.length)),
      );
  }

  /** A few at a time, from whichever replica is current by then. */
  private *keysFrom(text: string): Generator<string> {
    let keys: string[] = [];
    do {
      const after = keys.at(-1);
      keys = [];
      this.data.replica.scanKeys({ text, isPrefix: true }, (key) => keys.push(key) < KEYS_PER_SCAN, after);
      yield* keys;
    } while (keys.length === KEYS_PER_SCAN);
  }
}
