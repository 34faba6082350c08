import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, startNode } from './agent.ts';

/** Makes a folder a strict TypeScript project that has the SDK installed. */
export function makeProject(folder: string): void {
  mkdirSync(join(folder, 'node_modules/@keyfall'), { recursive: true });
  symlinkSync(join(ROOT, 'packages/sdk'), join(folder, 'node_modules/@keyfall/sdk'));
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'es2022',
    types: ['node'],
  };
  const compilerOptions = { ...options, typeRoots: [join(ROOT, 'node_modules/@types')] };
  writeFileSync(join(folder, 'package.json'), '{"type":"module"}');
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
}

/** Resolves to the compiler's complaints. */
export async function typeCheck(folder: string): Promise<string> {
  const { stdout, stderr } = await startNode([join(ROOT, 'node_modules/typescript/bin/tsc')], { cwd: folder })
    .ended;
  return stdout + stderr;
}
