import fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, parseGlob } from '../model/glob.ts';
import { runAtOnce } from '../model/steps.ts';
import { Hooks } from './hooks.ts';

const text = (minLength) => fc.string({ unit: fc.constantFrom('a', 'b', '/'), minLength, maxLength: 4 });
const path = fc.oneof(
  text(1),
  text(0).map((prefix) => `${prefix}*`),
);
const created = (key) => ({ before: undefined, after: { key, pattern: '*', value: 1, version: '1' } });

test('hooks fire in the order of registration with the keys that they cover, whatever came and went', () => {
  const steps = fc.array(fc.oneof(path, path, fc.nat()), { maxLength: 40, size: 'max' });
  const property = fc.property(steps, fc.array(text(1), { minLength: 8 }), (history, keys) => {
    const hooks = new Hooks(expect.unreachable);
    const calls = [];
    const standing = [];
    for (const [id, step] of history.entries()) {
      if (typeof step === 'string') {
        const onCreate = (entries) => calls.push([id, entries.map(({ key }) => key)]);
        standing.push({ id, glob: parseGlob(step), stop: hooks.register({ path: step, onCreate }) });
      } else if (standing.length > 0) {
        const [{ stop }] = standing.splice(step % standing.length, 1);
        stop();
        stop();
      }
      for (const key of keys) {
        const isWatched = standing.some(({ glob }) => covers(glob, key));
        expect(hooks.watches(key)).toBe(isWatched);
        expect(hooks.globs.filter((glob) => covers(glob, key))).toHaveLength(Number(isWatched));
      }
    }
    if (keys.length % 2) hooks.fire(keys.map(created), 1);
    else runAtOnce(hooks.prepare(keys.map(created)))(1);
    const expected = standing.map(({ id, glob }) => [id, keys.filter((key) => covers(glob, key))]);
    expect(calls).toEqual(expected.filter(([, covered]) => covered.length > 0));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a glob keeps its identity while any hook has it', () => {
  const hooks = new Hooks(expect.unreachable);
  const register = (glob) => hooks.register({ path: glob, onCreate() {} });
  const stopFirst = register('a/*');
  const { globs } = hooks;
  register('a/*');
  stopFirst();
  expect(hooks.globs).toBe(globs);
  register('a/b');
  expect(hooks.globs).toHaveLength(1);
  expect(hooks.globs[0]).toBe(globs[0]);
});

test('a hook that another removes is not called, and one that another adds waits for the next write', () => {
  const hooks = new Hooks(expect.unreachable);
  const calls = [];
  const register = (name) => hooks.register({ path: 'k', onCreate: () => calls.push(name) });
  hooks.register({ path: '*', onCreate: () => [stop(), register('added')] });
  const stop = register('removed');
  register('kept');
  hooks.fire([created('k')], 1);
  expect(calls).toEqual(['kept']);
});
