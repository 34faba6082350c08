import { appendRich, declare, type Part, run, type Setting, sequence } from './message.ts';

/** Hands the tag's contents to the function of that name, or without one keeps the tag as it was written. */
export function tag(name: string, contents: Part, setting: Setting): Part {
  const property = declare(name, setting, 'tag');
  const literal = sequence([`<${name}>`, contents, `</${name}>`]);
  return (values) => {
    const wrap = values[property];
    if (typeof wrap !== 'function') return run(literal, values);
    const wrapped: unknown = wrap(appendRich([], run(contents, values)));
    if (typeof wrapped === 'string') return wrapped;
    const parts = appendRich([], Array.isArray(wrapped) ? wrapped : [wrapped]);
    return parts.every((part) => typeof part === 'string') ? parts.join('') : parts;
  };
}

const MAX_TAG_DEPTH = 32;

/** For the syntaxes whose parsers know nothing of tags. */
export function withTags(text: string, setting: Setting, compileText: (text: string) => Part): Part {
  const open: { name: string; parts: Part[] }[] = [{ name: '', parts: [] }];
  const pieces = text.split(/(<\/?[\w-]+>)/);
  const abandon = (): void => {
    const { name, parts } = open.pop()!;
    open.at(-1)!.parts.push(`<${name}>`, sequence(parts));
  };
  for (const [index, piece] of pieces.entries()) {
    const isClosing = index % 2 === 1 && piece[1] === '/';
    const name = piece.slice(isClosing ? 2 : 1, -1);
    if (index % 2 === 0) {
      open.at(-1)!.parts.push(compileText(piece));
    } else if (!isClosing && open.length <= MAX_TAG_DEPTH) {
      open.push({ name, parts: [] });
    } else if (isClosing && open.some((each) => each.name === name)) {
      while (open.at(-1)!.name !== name) abandon();
      const { parts } = open.pop()!;
      open.at(-1)!.parts.push(tag(name, sequence(parts), setting));
    } else {
      open.at(-1)!.parts.push(piece);
    }
  }
  while (open.length > 1) abandon();
  return sequence(open[0]!.parts);
}
