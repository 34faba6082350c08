import { type ErrorData, errorToData } from '@keyfall/sdk/internal';
import { LineCounter, parseAllDocuments } from 'yaml';
import { type Configuration, checking, readConfiguration } from './configuration-body.ts';

/** YAML takes seconds for each MiB, during which other configurations would wait. */
const MAX_CHECKED_YAML_BYTES = 64 * 1024;

/** An error travels as data, since a thrown one would lose its code. */
export type CheckResult = Configuration | { error: ErrorData };

export default async function check(body: Uint8Array): Promise<CheckResult> {
  try {
    const configuration = await readConfiguration(Buffer.from(body));
    const { format, source } = configuration;
    if (format === 'yaml' && Buffer.byteLength(source) <= MAX_CHECKED_YAML_BYTES)
      checking(format, () => checkYaml(source));
    return configuration;
  } catch (error) {
    return { error: errorToData(error) };
  }
}

function checkYaml(source: string): void {
  const lineCounter = new LineCounter();
  // A pretty error scans its whole line, and one line may have thousands of errors.
  const documents = parseAllDocuments(source, { lineCounter, prettyErrors: false, uniqueKeys: false });
  const error = documents.find(({ errors }) => errors.length > 0)?.errors[0];
  if (error) throw new SyntaxError(`${error.message} at line ${lineCounter.linePos(error.pos[0]).line}.`);
}
