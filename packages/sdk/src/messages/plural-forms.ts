type Rule = (n: number) => number;

/** C's binary operators, loosest first. */
const LEVELS: Record<string, (a: number, b: number) => number | boolean>[] = [
  { '||': (a, b) => a !== 0 || b !== 0 },
  { '&&': (a, b) => a !== 0 && b !== 0 },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];

const MAX_RULE_LENGTH = 1000;

/** Interprets the C expression in gettext's `Plural-Forms` header, which libraries would hand to `eval`. */
export function parsePluralForms(header: string): Rule {
  const source = /plural\s*=([^;]+)/.exec(header)?.[1] ?? '';
  const tokens =
    source.length > MAX_RULE_LENGTH ? [] : (source.match(/\d+|[<>=!]=|&&|\|\||\S/g) ?? []).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && Boolean(tokens.pop());
  const fail = (): never => {
    throw new SyntaxError("The catalog's Plural-Forms header is not valid");
  };

  function conditional(): Rule {
    const test = binary(0);
    if (!take('?')) return test;
    const yes = conditional();
    const no = take(':') ? conditional() : fail();
    return (n) => (test(n) !== 0 ? yes(n) : no(n));
  }

  function binary(level: number): Rule {
    const operators = LEVELS[level];
    if (!operators) return operand();
    let rule = binary(level + 1);
    while (Object.hasOwn(operators, tokens.at(-1) ?? '')) {
      const [left, apply, right] = [rule, operators[tokens.pop()!]!, binary(level + 1)];
      rule = (n) => Number(apply(left(n), right(n)));
    }
    return rule;
  }

  function operand(): Rule {
    if (take('n')) return (n) => n;
    if (take('!')) {
      const negated = operand();
      return (n) => Number(negated(n) === 0);
    }
    if (take('(')) {
      const inner = conditional();
      return take(')') ? inner : fail();
    }
    const constant = Number(tokens.pop());
    return Number.isInteger(constant) ? () => constant : fail();
  }

  const rule = conditional();
  return tokens.length === 0 ? rule : fail();
}
