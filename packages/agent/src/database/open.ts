import type { Database, DatabaseAddress } from './database.ts';
import { openEmbedded } from './embedded.ts';
import { EmbeddedClient } from './embedded-client.ts';
import { PostgresDatabase } from './postgres.ts';

/** A URL is checked but not yet connected to, so that an agent can start while Postgres is down. */
export async function openDatabase(location: { url: string } | { dataDir: string }): Promise<Database> {
  return 'url' in location ? new PostgresDatabase(location.url) : openEmbedded(location.dataDir);
}

/** Reaches a database that another thread shared. Closing the result leaves that database open. */
export function attachDatabase(address: DatabaseAddress): Database {
  return 'url' in address ? new PostgresDatabase(address.url) : new EmbeddedClient(address.port);
}
