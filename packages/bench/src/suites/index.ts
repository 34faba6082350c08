import type { AnySuite } from '../harness/suite.ts';
import { allocation } from './allocation.ts';
import { catalog } from './catalog.ts';
import { commands } from './commands.ts';
import { core } from './core.ts';
import { endurance } from './endurance.ts';
import { http } from './http.ts';
import { load } from './load.ts';
import { lookup } from './lookup.ts';
import { operations } from './operations.ts';
import { routes } from './routes.ts';
import { shapes } from './shapes.ts';
import { stalls } from './stalls.ts';
import { system } from './system.ts';
import { translate } from './translate.ts';
import { types } from './types.ts';

/** These need no database, and run when no suite is named. */
export const readSuites: AnySuite[] = [lookup, catalog, translate, allocation, shapes, core];

export const suites: AnySuite[] = [
  ...readSuites,
  system,
  http,
  operations,
  commands,
  routes,
  load,
  stalls,
  types,
  endurance,
];
