// What the agent shares with the SDK. It is not part of the public interface, and changes without notice.
export { CacheWriter } from './backends/cache-writer.ts';
export { outcomeUnknown } from './backends/call-queue.ts';
export { internalsOf } from './client/resolver.ts';
export { costOf, isWasteful, LiveReplica, nextDue } from './live/live-replica.ts';
export { backoffMs } from './model/backoff.ts';
export {
  checkActor,
  checkChangeSet,
  checkKey,
  checkNamespace,
  checkNote,
  checkText,
  isPlainObject,
  quote,
} from './model/checks.ts';
export { DatabaseClock, FRESH_FOR_MS, fromHostTime, isFresh, steadyNow, toHostTime } from './model/clock.ts';
export {
  type Domain,
  domainNamed,
  domainsToJson,
  parseDomains,
  parseDomainsInSteps,
  parseDomainValue,
  sameDomains,
} from './model/domains.ts';
export type { Entry } from './model/entries.ts';
export {
  type Change,
  type Delta,
  type EntryAddress,
  type Position,
  samePosition,
  versionAt,
} from './model/entries.ts';
export {
  type ErrorCode,
  type ErrorData,
  errorFromData,
  errorToData,
  invalidArgument,
  KeyfallError,
  toKeyfallError,
} from './model/errors.ts';
export { CONTEXT_MARK, isGettextPlural, isRailsPlural, PLURAL_CATEGORIES } from './model/forms.ts';
export { covers, EVERY_KEY, exactly, type Glob, parseGlob } from './model/glob.ts';
export { parseInSteps } from './model/json-steps.ts';
export { bulkTimeMs, checkSize, DEFAULT_TIMEOUT_MS, LIMITS } from './model/limits.ts';
export { formatPattern, parsePattern, parseWhere, type Slots, toPattern } from './model/patterns.ts';
export { runAtOnce, runInSlices, type Steps } from './model/steps.ts';
export {
  baseLocaleOf,
  DEFAULT_TRANSLATIONS,
  type Locale,
  parseTranslations,
  SYNTAXES,
  type Syntax,
  settingFor,
  splitTag,
  syntaxOf,
  type Translations,
  tagOf,
} from './model/translations.ts';
export { typedInputToJson } from './model/typed-input.ts';
export { encodeValue, type Json } from './model/values.ts';
export { encodeJson, encodeMessage, FrameReader, protocolError } from './protocol/frames.ts';
export { readHistory, toHistoryRecord } from './protocol/history.ts';
export { Link } from './protocol/link.ts';
export {
  type Call,
  type ClientMessage,
  type Cursor,
  encodeDeltaInSteps,
  encodeSnapshot,
  type Head,
  type HistoryPage,
  lostCursor,
  type Methods,
  PROTOCOL_VERSION,
  type Push,
  type WriteResult,
} from './protocol/messages.ts';
export {
  CACHE_FILE_SUFFIX,
  type CacheLabel,
  cacheFileOf,
  discardedCache,
  rankOfCache,
  readCacheLabel,
  readSnapshotFile,
  writeSnapshotFile,
} from './protocol/snapshot-file.ts';
export { checkSocketPath, defaultDataDir, resolveSocketPath } from './protocol/socket-path.ts';
export { compareWithLive, diffChangeSet, type StagedChange } from './read/change-set.ts';
export { parseQuery } from './read/domain-resolver.ts';
export { explain, ruleOn } from './read/explain.ts';
export { fetchEntries } from './read/fetch.ts';
export { hasLiveEntry, resolve } from './read/lookup.ts';
export { captureContext } from './read/view.ts';
export { entriesNaming } from './read/where.ts';
export { entryOrNothing, Replica } from './replica/replica.ts';
export {
  bytesIn,
  copyReplica,
  loadSnapshot,
  type Snapshot,
  SnapshotLoader,
  takeSnapshot,
} from './replica/snapshot.ts';
export type { Query } from './trie/layout.ts';
export { Memory } from './trie/memory.ts';
export { type CurrentEntry, overtaken, unknownChangeSet } from './write/conflict.ts';
export { withDomainsAdded } from './write/domain-edits.ts';
export { extraTimeMs } from './write/effort.ts';
export { checkEdit, checkWrite, checkWriteInSteps, type Removal, type Write } from './write/operations.ts';
export { type Plan, planWrite, soleEntrySetBy } from './write/plan.ts';
