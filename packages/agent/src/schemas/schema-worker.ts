import { covers, type ErrorData, errorToData, parseGlob } from '@keyfall/sdk/internal';
import { LRUCache } from 'lru-cache';
import { Validator } from './validator.ts';

export type KeyedValue = [key: string, json: string];

export interface SchemaTask {
  rules: [glob: string, json: string][];
  /** As a list, or as the database gives them, with one pair on each line. */
  values: KeyedValue[] | string;
}

const validators = new LRUCache<string, Validator>({
  maxSize: 2 ** 24,
  sizeCalculation: (_validator, id) => id.length + 4096,
});

/** The first fault travels as data, since a thrown error would lose its code. */
export default function check({ rules, values }: SchemaTask): ErrorData | undefined {
  const pairs: KeyedValue[] =
    typeof values === 'string' ? values.split('\n').map((line) => JSON.parse(line)) : values;
  try {
    for (const [text, json] of rules) {
      const id = `${text}\0${json}`;
      const validator = validators.get(id) ?? new Validator(text, json);
      validators.set(id, validator);
      const glob = parseGlob(text);
      validator.check(pairs.filter(([key]) => covers(glob, key)));
    }
    return undefined;
  } catch (error) {
    return errorToData(error);
  }
}
