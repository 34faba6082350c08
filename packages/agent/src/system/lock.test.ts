import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { tryLock } from './lock.ts';

it.for([1, 150])('admits one of many contenders at a time, in a folder name of %i bytes', async (length) => {
  const folder = mkdtempSync(join(tmpdir(), 'x'.repeat(length)));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (let round = 0; round < 2; round++) {
    const locks = await Promise.all(Array.from({ length: 8 }, () => tryLock(join(folder, 'lock'))));
    const held = locks.filter(Boolean);
    expect(held).toHaveLength(1);
    await held[0].release();
  }
  expect(readdirSync(folder)).toEqual([]);
});
