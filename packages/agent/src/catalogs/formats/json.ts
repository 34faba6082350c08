import type { Json } from '@keyfall/sdk';
import { invalidAt } from '../place.ts';
import type { Collector, Format } from './format.ts';
import { parseJson, placeIn, startOf, visitJson } from './json-syntax.ts';

/** Flat or nested JSON. One streaming pass sees the repeated keys that `JSON.parse` would drop. */
export const jsonFormat: Format = { extensions: ['.json'], read };

function read(text: string, file: string, collector: Collector): void {
  const start = startOf(file);
  const prefixes: string[] = [];
  let key = '';
  let keyPlace = start;
  let list = { offset: 0, place: start };

  const collect = (value: Json): void => {
    if (prefixes.length === 0) {
      throw invalidAt(start, 'a catalog is one object of texts by key, such as {"greeting": "Hello"}.');
    }
    if (value === '' || value === null) collector.addGap();
    else collector.add(key, value, keyPlace);
  };

  visitJson(text, start, {
    onObjectBegin: () => void prefixes.push(prefixes.length === 0 ? '' : `${key}.`),
    onObjectEnd: () => void prefixes.pop(),
    onObjectProperty(name, _offset, _length, line, character) {
      key = prefixes.at(-1) + name;
      keyPlace = placeIn(start, line, character);
    },
    onLiteralValue: collect,
    // A list is one value, so its inside is passed over here and parsed whole at its end.
    onArrayBegin(offset, _length, line, character) {
      list = { offset, place: placeIn(start, line, character) };
      return false;
    },
    onArrayEnd: (offset, length) => collect(parseJson(text.slice(list.offset, offset + length), list.place)),
  });
}
