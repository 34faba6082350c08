import type { Steps } from '@keyfall/sdk/internal';

/** JSON that is passed on as it is. Parsing a stored value of 1 MiB only to write it again can take 100 ms. */
export class JsonText {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Gives what `JSON.stringify` gives for plain data, and can be interrupted between members down to `depth`. */
export function* stringifyInSteps(value: unknown, depth: number): Steps<string> {
  if (value instanceof JsonText) return value.text;
  if (depth === 0 || typeof value !== 'object' || value === null || value instanceof Date)
    return JSON.stringify(value);
  const members: string[] = [];
  if (Array.isArray(value)) {
    for (const member of value) {
      members.push(yield* stringifyInSteps(member ?? null, depth - 1));
      yield;
    }
    return `[${members.join()}]`;
  }
  for (const name of Object.keys(value)) {
    const member = (value as Record<string, unknown>)[name];
    if (member !== undefined)
      members.push(`${JSON.stringify(name)}:${yield* stringifyInSteps(member, depth - 1)}`);
    yield;
  }
  return `{${members.join()}}`;
}
