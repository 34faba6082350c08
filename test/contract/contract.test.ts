import { describeBackends } from '../support/backends.ts';
import { describeReads } from './reads.ts';
import { describeWrites } from './writes.ts';

describeBackends('A resolver', (open) => {
  describeReads(open);
  describeWrites(open);
});
