import {
  domainsToJson,
  type ErrorData,
  errorToData,
  type Position,
  type Translations,
} from '@keyfall/sdk/internal';
import { move, transferableSymbol, valueSymbol } from 'piscina';
import type { DatabaseAddress } from '../database/database.ts';
import { attachDatabase } from '../database/open.ts';
import { readNamespace } from '../store/namespace-reader.ts';

export interface CompileTask {
  address: DatabaseAddress;
  namespace: string;
}

interface Compiled {
  id: string;
  position: Position;
  /** As text, because an object with very many parents would be taken over in one piece. */
  domainsJson: string;
  translations: Translations | undefined;
  /** The replica's memory, which is handed over without a copy. */
  sections: Int32Array<ArrayBuffer>[];
}

/** An error travels as data, since a thrown one would lose its code. */
export type CompileResult = { error: ErrorData } | Compiled | undefined;

export default async function compile({ address, namespace }: CompileTask): Promise<unknown> {
  const database = attachDatabase(address);
  try {
    const stored = await readNamespace(database, namespace);
    if (!stored) return undefined;
    const { domains, translations, memory } = stored.replica;
    const sections = memory.sections.map(({ words }) => words);
    const result: Compiled = {
      id: stored.id,
      position: stored.position,
      domainsJson: domainsToJson(domains),
      translations,
      sections,
    };
    return move({ [transferableSymbol]: sections.map(({ buffer }) => buffer), [valueSymbol]: result });
  } catch (error) {
    return { error: errorToData(error) };
  } finally {
    await database.close();
  }
}
