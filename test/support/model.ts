// The rule of docs/resolution.md as a plain scan. It shares no code with the product.
//
// An entry is { key, slots, value, changeSet? }, where slots maps a domain's name to its value.
// A query is { values, changeSets }, where a value of null marks an ignored domain.

const fold = (domain, value) => (domain.ignoreCase ? String(value).toLowerCase() : String(value));

function lineage(domain, value) {
  if (value === undefined || value === null || value === '') return [];
  const parents = new Map(
    Object.entries(domain.parents ?? {}).map((pair) => pair.map((v) => fold(domain, v))) as never,
  );
  const line = [fold(domain, value)];
  while (parents.has(line.at(-1))) line.push(parents.get(line.at(-1)));
  return line;
}

/** Each slot's distance from the query's value, rightmost first. Nothing if the pattern does not match. */
export function distances(domains, slots, values, ignoring) {
  const result = [];
  for (const domain of domains.toReversed()) {
    const slot = slots[domain.name];
    const isOpen = slot === undefined || (ignoring && values[domain.name] === null);
    const distance = isOpen
      ? Number.POSITIVE_INFINITY
      : lineage(domain, values[domain.name]).indexOf(fold(domain, slot));
    if (distance < 0) return undefined;
    result.push(distance);
  }
  return result;
}

export function patternId(domains, slots) {
  return JSON.stringify(domains.map((d) => (slots[d.name] === undefined ? null : fold(d, slots[d.name]))));
}

function best(domains, entries, values, ignoring) {
  const ranked = entries
    .map((entry) => ({ entry, rank: distances(domains, entry.slots, values, ignoring) }))
    .filter(({ rank }) => rank);
  const compare = (a, b) => {
    const index = a.rank.findIndex((distance, at) => distance !== b.rank[at]);
    return index < 0 ? 0 : a.rank[index] - b.rank[index];
  };
  ranked.sort(compare);
  return ranked.length > 1 && compare(ranked[0], ranked[1]) === 0 ? undefined : ranked[0]?.entry;
}

export function scan(domains, entries, key, { values, changeSets = [] }) {
  const byPattern = new Map();
  for (const changeSet of [undefined, ...changeSets.toSorted().reverse()]) {
    for (const entry of entries) {
      if (entry.key === key && entry.changeSet === changeSet)
        byPattern.set(patternId(domains, entry.slots), entry);
    }
  }
  const visible = [...byPattern.values()];
  const endsInIgnored = ({ slots }) =>
    values[domains.findLast((d) => slots[d.name] !== undefined)?.name] === null;
  const eligible = visible.filter((entry) => !endsInIgnored(entry));
  return best(domains, visible, values, false) ?? best(domains, eligible, values, true);
}
