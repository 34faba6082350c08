export const SMALL_ENTRIES = 1_000;
/** How many entries differ between a service's data and the snapshot that replaces it. */
export const RESYNC_CHANGES = 20_000;
export const LEAST_LARGE_ENTRIES = RESYNC_CHANGES;

export function sizesUpTo(large: number): { small: number; medium: number; large: number } {
  return { small: SMALL_ENTRIES, medium: large / 10, large };
}
