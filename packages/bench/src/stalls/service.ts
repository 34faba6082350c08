import type { StallCase } from './cases.ts';

export const serviceStalls: StallCase[] = [];
