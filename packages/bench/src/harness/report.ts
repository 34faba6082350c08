import { availableParallelism, cpus, totalmem } from 'node:os';
import { LARGE, MEDIUM, SMALL } from '../contenders/names.ts';
import type { Rounds } from './rounds.ts';
import type { Case, Target } from './suite.ts';

export interface Judgement {
  ratio?: string;
  target?: string;
  verdict?: 'met' | 'missed';
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** The least value that at least `percent` of the values do not exceed. */
export function percentile(values: number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1]!;
}

export function hardware(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const system = `${process.platform} ${process.arch}`;
  return `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, ${system}, Node ${process.version}`;
}

const verdictOf = (met: boolean) => (met ? 'met' : 'missed');

/** There is no verdict unless every rival was measured: one that was filtered out may be the fastest. */
export function judge(
  figure: number,
  target: Target,
  figures: Map<string, number>,
  quantity = 'time',
): Judgement {
  if ('below' in target) return { target: `< ${target.below}`, verdict: verdictOf(figure < target.below) };

  const rivals = target.beside.filter((name) => figures.has(name));
  const [rival] = rivals.sort((a, b) => figures.get(a)! - figures.get(b)!);
  if (rival === undefined) return {};
  const verdict = (met: boolean) => (rivals.length === target.beside.length ? verdictOf(met) : undefined);
  const timesAsLong = figure / figures.get(rival)!;

  if ('timesFaster' in target) {
    return {
      ratio: `${(1 / timesAsLong).toFixed(1)}x faster than ${rival}`,
      target: `>= ${target.timesFaster}x`,
      verdict: verdict(1 / timesAsLong >= target.timesFaster),
    };
  }
  const ratio = `${timesAsLong.toFixed(2)}x the ${quantity} of ${rival}`;
  if (target.timesAsLong === undefined) return { ratio };
  return { ratio, target: `<= ${target.timesAsLong}x`, verdict: verdict(timesAsLong <= target.timesAsLong) };
}

// Widths are fixed so that a case can be printed as soon as it ends.
function line(name: string, contender: string, figure: string, spread: string, ...rest: string[]): string {
  const [ratio = '', target = '', verdict = ''] = rest;
  const cells = [name.padEnd(28), contender.padEnd(18), figure.padStart(14), spread.padStart(6)];
  return [...cells, ratio.padEnd(38), target.padEnd(7), verdict].join('  ').trimEnd();
}

export const HEADING = line('case', 'contender', 'median', 'spread', 'ratio', 'target', 'result');

function amount(figure: number, unit: Case['unit']): string {
  const digits = unit === 'bytes' || unit === 'ms' ? 2 : 1;
  return `${figure.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits })} ${unit}`;
}

/** A line for each contender. The spread is the range of its rounds, as a share of their median. */
export function caseLines({ name, unit, targets }: Case<never>, rounds: Rounds): string[] {
  const quantity = unit === 'ns' || unit === 'ms' ? 'time' : 'size';
  const medians = [...rounds].map(([contender, samples]) => [contender, samples.map(median)] as const);
  const figures = new Map(medians.map(([contender, byRound]) => [contender, median(byRound)]));
  return medians.map(([contender, byRound], index) => {
    const figure = figures.get(contender)!;
    const range = Math.max(...byRound) - Math.min(...byRound);
    const spread = quantity === 'time' && byRound.length > 1 ? `${Math.round((100 * range) / figure)}%` : '';
    const goal = targets[contender];
    const { ratio = '', target = '', verdict = '' } = goal ? judge(figure, goal, figures, quantity) : {};
    return line(index === 0 ? name : '', contender, amount(figure, unit), spread, ratio, target, verdict);
  });
}

function growthLine(name: string, cells: string[], ratio: string, remark: string): string {
  return [name.padEnd(36), ...cells.map((cell) => cell.padStart(17)), ratio.padStart(7), remark]
    .join('  ')
    .trimEnd();
}

export function growthHeading(sizes: number[]): string {
  return growthLine(
    'operation',
    sizes.map((entries) => `${entries.toLocaleString('en')} entries`),
    'ratio',
    '',
  );
}

/** One line with all sizes. The ratio is of the largest to the one that the case's target names. */
export function growthLines({ name, unit, targets }: Case<never>, rounds: Rounds): string[] {
  const figures = new Map([...rounds].map(([size, samples]) => [size, median(samples.map(median))]));
  const cells = [SMALL, MEDIUM, LARGE].map((size) =>
    figures.has(size) ? amount(figures.get(size)!, unit) : '',
  );
  if (figures.size < cells.length) return [growthLine(name, cells, '', '')];

  const large = figures.get(LARGE)!;
  const goal = targets[LARGE] as Target & { beside: string[] };
  const { verdict, target } = judge(large, goal, figures);
  const [base] = goal.beside;
  const remarks = [
    base === MEDIUM && 'for 10x the job',
    verdict === 'missed' && `GROWS: the target is ${target}`,
  ];
  return [
    growthLine(
      name,
      cells,
      `${(large / figures.get(base!)!).toFixed(2)}x`,
      remarks.filter(Boolean).join('. '),
    ),
  ];
}
