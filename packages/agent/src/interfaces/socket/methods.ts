import type { Domain, DomainDefinition, Json } from '@keyfall/sdk';
import type { Methods, Translations, WriteResult } from '@keyfall/sdk/internal';
import type { Freshness, Scope } from '../../operations/excerpt.ts';
import type { AgentHealth } from '../../operations/health.ts';
import type { ImportBasis, KeyUpload } from '../../operations/import.ts';
import type { NamespaceSummary } from '../../operations/namespaces.ts';
import type { RestorePreview } from '../../operations/restore.ts';
import type { RollbackPreview } from '../../operations/rollback.ts';
import type { DumpContents, DumpSummary } from '../../store/dump-format.ts';
import type { PageAddress, Provenance } from '../../store/manifests.ts';
import type { Grant } from '../../store/tokens.ts';
import type { Retention } from '../../store/upkeep.ts';

/** What every call that writes carries. `deadline` is in milliseconds since the epoch. */
export interface WriteEnvelope {
  namespace: string;
  requestId: string;
  deadline: number;
  message?: string | undefined;
  /** Refuses the write if it would replace anything that has changed after this revision. */
  unchangedSince?: number | undefined;
}

export interface AgentStatus extends AgentHealth {
  /** The connections that follow a namespace. */
  clients: { namespace: string; actor: string; pid?: number | undefined; backlogBytes: number }[];
}

/** Every call on the socket: those of a service, and those of the command line. */
export interface AgentMethods extends Methods {
  status: { params: Record<string, never>; result: AgentStatus };
  /** A snapshot with the entries in the scope is pushed before the answer. */
  excerpt: { params: Scope & { namespace: string; mustBeCurrent: boolean }; result: Freshness };
  createToken: { params: Grant; result: string };
  tokens: { params: Record<string, never>; result: (Grant & { createdAt: string })[] };
  revokeToken: { params: { name: string }; result: null };
  namespaces: { params: Record<string, never>; result: NamespaceSummary[] };
  /** Succeeds without a change if the namespace exists with these domains. */
  createNamespace: { params: WriteEnvelope & { domains: readonly DomainDefinition[] }; result: WriteResult };
  dropNamespace: { params: WriteEnvelope; result: WriteResult };
  /** Without `schema`, removes the glob's. Unless forced, refuses a schema that stored values break. */
  setSchema: {
    params: WriteEnvelope & { glob: string; schema?: Json; force?: boolean; replacing?: Json | undefined };
    result: WriteResult;
  };
  /** Checks and stages one part of an import, numbered from 1. `domains` are those it will be merged with. */
  upload: {
    params: {
      namespace: string;
      domains: readonly Domain[];
      uploadId: string;
      part: number;
      keys: readonly KeyUpload[];
    };
    result: null;
  };
  /** Where the store stands, and which manifests earlier imports have left. */
  importBasis: { params: { namespace: string }; result: ImportBasis };
  /** Null if another import has replaced the page since it was listed. */
  readManifest: { params: PageAddress & { namespace: string }; result: string | null };
  /** Stages one new page of a manifest. */
  uploadManifest: { params: { uploadId: string; part: number; content: string }; result: null };
  /** Merges the parts as one revision. It also creates the namespace, or adds the domains that it lacks. */
  import: {
    params: WriteEnvelope & {
      domains: readonly Domain[];
      uploadId: string;
      parts: number;
      translations?: Translations | undefined;
      provenance?: Provenance;
    };
    result: WriteResult;
  };
  previewRollback: {
    params: { namespace: string; key?: string | undefined; revision: number; limit: number };
    result: RollbackPreview;
  };
  rollback: { params: WriteEnvelope & { key?: string | undefined; revision: number }; result: WriteResult };
  /** Takes a dump, which the agent holds until the connection closes. */
  dump: { params: DumpContents; result: DumpSummary };
  /** The dump's next bytes in base64, or none at its end. */
  readDump: { params: Record<string, never>; result: string };
  /** Takes the next bytes of a dump. After a refusal, start again on a new connection. */
  stageRestore: { params: { base64: string }; result: null };
  /** Refuses unless the staged dump is whole. */
  previewRestore: { params: Record<string, never>; result: RestorePreview };
  /** Replaces the store with the staged dump, unless it has a namespace that is not in `replacing`. */
  restore: { params: { replacing: string[]; message?: string | undefined }; result: { revision: number } };
  /** Stops this connection's writes and restore where that is still possible. Their own answers say what became of them. */
  cancel: { params: Record<string, never>; result: null };
  /** Sets the limits that are given, and returns all of them. */
  retention: { params: Partial<Retention>; result: Retention };
}
