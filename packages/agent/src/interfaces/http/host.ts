import type { Logger } from 'pino';
import type { Services } from '../../operations/services.ts';

export interface HttpSettings {
  host: string;
  port: number;
  /** Closes the routes that local callers may otherwise use without a token. */
  requireToken: boolean;
  maxNodes: number;
}

/** What the routes work with. */
export interface HttpHost {
  services: Services;
  log: Logger;
  settings: HttpSettings;
  webhookOrigins: readonly string[];
  countSocketClients(): number;
}
