/*
 * Listing the names of an object with 100,000 members takes V8 tens of milliseconds, in one piece.
 * Whoever builds such an object in steps leaves the names here, for whoever goes through it in steps.
 */
const knownNames = new WeakMap<object, readonly string[]>();

/** The object must gain and lose no member afterwards. */
export function rememberNames(owner: object, names: readonly string[]): void {
  knownNames.set(owner, names);
}

/** What `Object.keys` gives, though perhaps in another order. */
export function namesOf(owner: object): readonly string[] {
  return knownNames.get(owner) ?? Object.keys(owner);
}
