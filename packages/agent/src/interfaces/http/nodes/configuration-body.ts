import { checkSize, isPlainObject, KeyfallError, LIMITS } from '@keyfall/sdk/internal';
import type { ConfigurationFormat } from '../../../store/nodes.ts';
import { readJsonBody } from '../bodies.ts';

export const MEDIA_TYPES: Record<ConfigurationFormat, string> = {
  json: 'application/json',
  yaml: 'application/yaml',
  xml: 'application/xml',
  string: 'text/plain',
};
export const FORMATS: string[] = Object.keys(MEDIA_TYPES);
export const USAGE: string = `{format, body}, where format is one of ${FORMATS.join(', ')}`;

export interface Configuration {
  format: ConfigurationFormat;
  source: string;
}

/** A body is text, and is kept as it is. For `json` it may also be the value itself. YAML is not checked here. */
export async function readConfiguration(bytes: Buffer | undefined): Promise<Configuration> {
  const given = await readJsonBody(bytes);
  const { format, body, ...others } = isPlainObject(given) ? given : ({} as Record<string, unknown>);
  const source =
    format === 'json' && typeof body !== 'string' ? checking('json', () => JSON.stringify(body)) : body;
  if (
    !FORMATS.includes(format as string) ||
    typeof source !== 'string' ||
    !source.isWellFormed() ||
    Object.keys(others).length > 0
  ) {
    throw new KeyfallError('INVALID_ARGUMENT', `A configuration is ${USAGE} and body is text.`);
  }
  checkSize('The body', source, LIMITS.valueBytes, 'Split it.');
  if (format === 'json') checking('json', () => JSON.parse(source));
  return { format: format as ConfigurationFormat, source };
}

/** Whatever `work` throws is a fault of the body. */
export function checking<Result>(format: ConfigurationFormat, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const fault = error instanceof RangeError ? 'it is nested too deeply.' : (error as Error).message;
    throw new KeyfallError('INVALID_VALUE', `The body is not valid ${format}: ${fault}`);
  }
}
