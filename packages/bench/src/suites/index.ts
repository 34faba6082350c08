import type { Suite } from '../harness/suite.ts';
import { allocation } from './allocation.ts';
import { catalog } from './catalog.ts';
import { lookup } from './lookup.ts';
import { shapes } from './shapes.ts';

export const suites: Suite[] = [lookup, catalog, allocation, shapes];
