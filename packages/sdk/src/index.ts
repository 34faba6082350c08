export { type ConnectOptions, connect } from './client/connect.ts';
export { type InMemoryOptions, inMemory } from './client/in-memory.ts';
export type { Committed, KeyValueResolver, PutOptions, Versioned } from './client/resolver.ts';
export type { ContextOf, KeyOf, NamespaceTypes, TypedResolver, TypedView } from './client/typed.ts';
export type { ChangedEntry, Hook, HookEvent } from './live/hooks.ts';
export type { Health, Status, StatusListener } from './live/status.ts';
export { bucket } from './model/bucket.ts';
export type { Domain, DomainDefinition } from './model/domains.ts';
export type { Entry } from './model/entries.ts';
export { type ErrorCode, KeyfallError } from './model/errors.ts';
export type { Pattern } from './model/patterns.ts';
export type { Json } from './model/values.ts';
export type { HistoryRecord } from './protocol/messages.ts';
export {
  type DomainResolver,
  type DomainValue,
  IGNORE,
  MapBackedDomainResolver,
  type Resolver,
} from './read/domain-resolver.ts';
export type { Explanation, Loser, LossReason } from './read/explain.ts';
export type { View, ViewOptions } from './read/view.ts';
export type { VersionConflict } from './write/conflict.ts';
export type {
  BatchOperation,
  DeleteOptions,
  EntryOptions,
  MessageOption,
  SetOptions,
} from './write/operations.ts';
