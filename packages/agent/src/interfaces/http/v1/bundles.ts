import { captureContext, covers, type Glob, type Query, type Replica, resolve } from '@keyfall/sdk/internal';
import type { Namespace } from '../../../feed/namespace.ts';
import { queryOf } from '../../../operations/reads.ts';
import { visitKeys } from '../../../operations/scans.ts';
import type { WideQuestion } from './answers.ts';

/** One way to write down what applies for each key. */
export interface BundleFormat extends Pick<WideQuestion, 'envelope' | 'hint'> {
  name: string;
  /** `entry` is 0 for a key without a match. Nothing leaves the key out. */
  member(replica: Replica, key: string, entry: number): string | undefined;
}

export function bundleQuestion(
  namespace: Namespace,
  { name, member, envelope, hint }: BundleFormat,
  glob: Glob,
  resolver: unknown,
  changeSets?: readonly string[],
): WideQuestion {
  const context = captureContext(namespace.replica, resolver, changeSets && { changeSets });
  let bound = { state: namespace.state, query: context.bind(namespace.replica) };
  // After a change, the integers of a bound query may be another tenant's.
  const query = (): Query => {
    const { state, replica } = namespace;
    if (bound.state !== state) bound = { state, query: queryOf(replica, resolver, changeSets) };
    return bound.query;
  };
  const read = (key: string, keyId: number): string | undefined =>
    member(namespace.replica, key, resolve(namespace.replica, keyId, query()));
  const subject = `${name} ${glob.isPrefix} ${glob.text}`;
  return {
    id: JSON.stringify([context.ignored, context.values, context.changeSets, subject]),
    idNow() {
      const { ignored, lanes, changeSetTests } = query();
      return `${ignored} ${lanes.join()} ${changeSetTests.join()} ${subject}`;
    },
    members: {
      scan: (visit) =>
        visitKeys(namespace, glob, (key, keyId) => {
          const found = read(key, keyId);
          if (found !== undefined) visit(key, found);
        }),
      nameOf: ({ key }) => (covers(glob, key) ? key : undefined),
      read: (key) => read(key, namespace.replica.keys.peek(key)),
    },
    envelope,
    hint,
  };
}
