import type { StallCase } from './cases.ts';

export const replicationStalls: StallCase[] = [];
