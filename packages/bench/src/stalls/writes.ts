import type { StallCase } from './cases.ts';

export const writesStalls: StallCase[] = [];
