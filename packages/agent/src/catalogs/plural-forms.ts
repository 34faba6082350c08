/** How many forms gettext's `Plural-Forms` header announces. A template's `nplurals=INTEGER` announces none. */
export function formsIn(header = ''): number | undefined {
  return Number(/nplurals\s*=\s*(\d{1,2})\b/.exec(header)?.[1]) || undefined;
}
