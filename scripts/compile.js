// Builds the packages, or the config file given. tsdown's own command warns about Node 20 at every run.
import { build } from 'tsdown';

await build({ config: process.argv[2] ?? true, logLevel: 'error' });
