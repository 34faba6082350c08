// Small builders for the routes' JSON Schemas, which both check requests and make the OpenAPI document.
export type Schema = Record<string, unknown>;

export const text = (description?: string): Schema => ({ type: 'string', description });
export const flag = (description?: string): Schema => ({ type: 'boolean', description });
export const integer = (description?: string): Schema => ({ type: 'integer', minimum: 0, description });
export const anyJson = (description = 'Any JSON.'): Schema => ({ description });
export const listOf = (items: Schema, description?: string): Schema => ({
  type: 'array',
  items,
  description,
});
export const mapOf = (values: Schema, description?: string): Schema => ({
  type: 'object',
  additionalProperties: values,
  description,
});
export const oneOfTexts = (...choices: string[]): Schema => ({ type: 'string', enum: choices });

/** A query parameter arrives as text. */
export const digits = (description: string): Schema => ({
  type: 'string',
  pattern: '^[1-9][0-9]{0,9}$',
  description,
});

/** Unknown members are refused, since a misspelt option would otherwise widen a write. */
export function shape(
  required: Record<string, Schema>,
  optional: Record<string, Schema> = {},
  description?: string,
): Schema {
  return {
    type: 'object',
    properties: { ...required, ...optional },
    required: Object.keys(required),
    additionalProperties: false,
    description,
  };
}

/** For headers, and for queries that also carry domain values. */
export function openShape(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return { ...shape(required, optional), additionalProperties: true };
}

export const CONDITION_HEADERS: Schema = openShape(
  {},
  {
    'if-match': text('Only if it has this ETag.'),
    'if-none-match': text('With *, only if it does not exist.'),
  },
);

export const ENTRY: Schema = openShape(
  { key: text(), pattern: text(), value: anyJson(), version: text() },
  { changeSet: text(), expiresAt: { type: 'string', format: 'date-time' } },
);

export function responses(
  success: Schema,
  failure: Schema = openShape({ code: text(), message: text() }),
): Schema {
  return {
    200: { ...success, description: success.description ?? 'Success.' },
    default: { ...failure, description: 'A failure.' },
  };
}

export const NODE_FAILURE: Schema = shape({ result: oneOfTexts('failure'), error_message: text() });

export function nodeResponses(members: Record<string, Schema> = {}): Schema {
  return responses(openShape({ result: oneOfTexts('success'), action: text(), ...members }), NODE_FAILURE);
}
