import type { StallCase } from './cases.ts';

export const httpStalls: StallCase[] = [];
