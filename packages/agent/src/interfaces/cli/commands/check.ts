import { DEFAULT_TRANSLATIONS, EVERY_KEY, fetchEntries, KeyfallError, quote } from '@keyfall/sdk/internal';
import { type Command, InvalidArgumentError } from 'commander';
import type { CheckReport, Problem } from '../../../catalogs/check.ts';
import { PREVIEW_ROWS, remainder } from '../confirm.ts';
import { EXIT } from '../exit-codes.ts';
import { type ReadOptions, readCommand, textOption } from '../options.ts';
import { count, printData, warn } from '../output.ts';
import { readNamespace } from '../session.ts';
import { ADDRESS_COLUMNS, table } from '../table.ts';

interface CheckOptions extends ReadOptions {
  minCoverage?: number;
  strict?: boolean;
}

interface Verdict extends CheckReport {
  passed: boolean;
  belowMinimum: string[];
}

export function addCheckCommand(program: Command): void {
  readCommand(program, 'check <namespace>', 'report coverage and faulty translations; exit 1 on a fault')
    .addOption(textOption('--min-coverage <percent>', 'fail if a locale has less').argParser(parsePercent))
    .option('--strict', 'list every warning, and fail on those too')
    .action(check);
}

function check(namespace: string, options: CheckOptions): Promise<void> {
  return readNamespace(namespace, { glob: EVERY_KEY }, options, async (replica) => {
    const { domains, translations } = replica;
    if (!domains.some(({ name }) => name === 'language')) {
      throw new KeyfallError(
        'UNKNOWN_DOMAIN',
        `${quote(namespace)} has no language domain, so it holds no translations. Name one that "keyfall import" has filled.`,
      );
    }
    if (!translations)
      warn('No import has recorded a source language, so the defaults count as English ICU messages.');
    // The message parsers load only for this command.
    const { checkTranslations } = await import('../../../catalogs/check.ts');
    const report = checkTranslations(
      fetchEntries(replica, EVERY_KEY),
      domains,
      translations ?? DEFAULT_TRANSLATIONS,
    );
    const belowMinimum = report.coverage
      .filter(({ percent }) => percent < (options.minCoverage ?? 0))
      .map(({ locale }) => locale);
    const hasFault = report.problems.some(({ severity }) => options.strict || severity === 'error');
    const verdict = { passed: !hasFault && belowMinimum.length === 0, belowMinimum, ...report };
    // Set first, so that a reader who closes the pipe early cannot turn a failure into a pass.
    if (!verdict.passed) process.exitCode = EXIT.negative;
    await printData(options, verdict, () => verdictLines(verdict, options));
  });
}

function* verdictLines(verdict: Verdict, { minCoverage, strict }: CheckOptions): Generator<string> {
  const { sourceLanguage, messages, coverage, problems, belowMinimum } = verdict;
  const errors = problems.filter(({ severity }) => severity === 'error');
  const warnings = problems.filter(({ severity }) => severity === 'warning');
  yield `${count(messages, 'message')} in ${sourceLanguage}`;
  yield* table(coverage, {
    LOCALE: ({ locale }) => locale,
    COVERAGE: ({ percent }) => `${percent}%`,
    MISSING: ({ missing }) => missing,
  });
  yield* section('ERROR', errors, errors.length);
  yield* section('WARNING', warnings, strict ? warnings.length : PREVIEW_ROWS);
  yield '';
  if (belowMinimum.length > 0) yield `Coverage is below ${minCoverage}% in: ${belowMinimum.join(', ')}`;
  yield `${verdict.passed ? 'Passed' : 'Failed'}: ${count(errors.length, 'error')}, ${count(warnings.length, 'warning')}`;
}

function section(heading: string, problems: readonly Problem[], limit: number): string[] {
  if (problems.length === 0) return [];
  const lines = table(problems.slice(0, limit), {
    ...ADDRESS_COLUMNS,
    [heading]: ({ message }: Problem) => message,
  });
  return ['', ...lines, ...remainder(problems.length - limit)];
}

function parsePercent(text: string): number {
  const percent = /^\d+(\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : Number.NaN;
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('Give a percentage from 0 to 100.');
}
