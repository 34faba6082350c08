// Preloaded into every thread of a program that runs on a `TestClock`. It adds the offset in the clock's file
// to the wall clock, and leaves timers, `performance.now()` and `process.hrtime()` alone.
const { readFileSync } = require('node:fs');

const file = process.env.KEYFALL_TEST_CLOCK;
const realNow = Date.now;
const offsetMs = () => Math.round(Number(readFileSync(file, 'utf8')) * 1000);

Date.now = () => realNow() + offsetMs();
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
});
Object.defineProperty(performance, 'timeOrigin', { value: performance.timeOrigin + offsetMs() });
