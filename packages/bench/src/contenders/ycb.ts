import ycb, { type Ycb } from 'ycb';
import { conditions, type Entry, type Read, type Workload } from '../workload/workload.ts';

function bundle(domains: string[], entries: Entry[]): object[] {
  // Each instance copies its dimensions, so it is given only the values that its key uses.
  const dimensions = domains.map((domain, index) => {
    const used = entries.map(({ slots }) => slots[index]).filter((value) => value !== null);
    return { [domain]: Object.fromEntries(used.map((value) => [value, null])) };
  });
  const sections = entries.map(({ slots, value }) => {
    const settings = conditions(domains, slots).map((pair) => pair.join(':'));
    return { settings: settings.length > 0 ? settings : ['main'], value };
  });
  // In ycb the first dimension is the strongest.
  return [{ dimensions: dimensions.reverse() }, ...sections];
}

/**
 * One instance for each key, since a read merges everything that its instance holds. Options go to the
 * constructor, because `read` would merge them on every call. There is no way to prepare a context.
 */
function load({ domains, entriesByKey }: Workload): Record<string, Ycb> {
  const instances: Record<string, Ycb> = Object.create(null);
  for (const [key, entries] of entriesByKey) {
    instances[key] = new ycb.Ycb(bundle(domains, entries), { applySubstitutions: false });
  }
  return instances;
}

export function readByYcb(workload: Workload): Read {
  const instances = load(workload);
  const { contexts } = workload;
  return (key, context) => instances[key]!.read(contexts[context]!).value;
}

/** Skips the merge: of the sections that match, the last is the most specific. */
export function readByYcbUnmerged(workload: Workload): Read {
  const instances = load(workload);
  const { contexts } = workload;
  return (key, context) => instances[key]!.readNoMerge(contexts[context]!).at(-1)?.value;
}
