import {
  type ErrorData,
  errorToData,
  type Position,
  type Snapshot,
  takeSnapshot,
} from '@keyfall/sdk/internal';
import { move, transferableSymbol, valueSymbol } from 'piscina';
import type { DatabaseAddress } from '../database/database.ts';
import { attachDatabase } from '../database/open.ts';
import { readNamespace } from '../store/namespace-reader.ts';

export interface CompileTask {
  address: DatabaseAddress;
  namespace: string;
}

/** An error travels as data, since a thrown one would lose its code. */
export type CompileResult =
  { error: ErrorData } | { id: string; position: Position; snapshot: Snapshot } | undefined;

export default async function compile({ address, namespace }: CompileTask): Promise<unknown> {
  const database = attachDatabase(address);
  try {
    const stored = await readNamespace(database, namespace);
    if (!stored) return undefined;
    const snapshot = takeSnapshot(stored.replica);
    const result: CompileResult = { id: stored.id, position: stored.position, snapshot };
    return move({
      [transferableSymbol]: snapshot.pieces.map((piece) => piece.buffer),
      [valueSymbol]: result,
    });
  } catch (error) {
    return { error: errorToData(error) };
  } finally {
    await database.close();
  }
}
