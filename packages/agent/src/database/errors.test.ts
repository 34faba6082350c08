import { readFile } from 'node:fs/promises';
import { errorFromData, errorToData, KeyfallError, toKeyfallError } from '@keyfall/sdk/internal';
import { expect, it } from 'vitest';
import { DatabaseError, describeForLog, fromServerReport } from './errors.ts';

it('tells a database error from other errors, even after it crossed a thread', () => {
  const error = fromServerReport({ message: 'deadlock detected', code: '40P01' });
  expect(error).toBeInstanceOf(KeyfallError);
  expect(errorFromData(errorToData(error))).toBeInstanceOf(DatabaseError);
  expect(new KeyfallError('CLOSED', 'Closed.')).not.toBeInstanceOf(DatabaseError);
  expect({ sent: true }).not.toBeInstanceOf(DatabaseError);
});

it.for([
  ['08006', 'DATABASE_UNAVAILABLE'],
  ['53300', 'DATABASE_UNAVAILABLE'],
  ['57P01', 'DATABASE_UNAVAILABLE'],
  ['57014', 'DATABASE_ERROR'],
  ['25006', 'DATABASE_ERROR'],
])('gives SQLSTATE %s the code %s', ([code, expected]) => {
  expect(fromServerReport({ message: '', code }).code).toBe(expected);
});

it('logs no message that may quote a value', async () => {
  const parseError = await Promise.resolve('classified\n    at classified')
    .then(JSON.parse)
    .catch((error) => error);
  const raised = fromServerReport({ message: 'classified', code: 'P0001' });
  const logged = [parseError, toKeyfallError(parseError), raised, 'classified'].map(describeForLog);
  expect(logged.map(({ code }) => code)).toEqual([
    'SyntaxError',
    'SyntaxError',
    'DATABASE_ERROR',
    'INTERNAL',
  ]);
  expect(logged[0].frames[0]).toMatch(/^at .*parse/);
  expect(JSON.stringify(logged)).not.toContain('classified');
});

it('logs the messages that an operator needs', async () => {
  const denied = fromServerReport({ message: 'permission denied for schema keyfall', code: '42501' });
  expect(describeForLog(denied)).toMatchObject({ sqlState: '42501', message: denied.message });
  expect(describeForLog(await readFile('/no/such/file').catch((error) => error)).message).toContain(
    '/no/such/file',
  );
});
