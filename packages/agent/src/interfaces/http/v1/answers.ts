import type { Query } from '@keyfall/sdk/internal';
import { LRUCache } from 'lru-cache';
import type { Namespace } from '../../../feed/namespace.ts';
import { type Answer, answerOf } from '../conditions.ts';

const MAX_CHARACTERS = 32 * 2 ** 20;
const OVERHEAD_CHARACTERS = 200;

/** Finished answers, until their namespace changes. A client that polls a bundle then costs almost nothing. */
export class Answers {
  private readonly known = new LRUCache<string, Answer>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: ({ json }, id) => json.length + id.length + OVERHEAD_CHARACTERS,
  });

  forQuery(namespace: Namespace, kind: string, query: Query, build: () => string): Answer {
    return this.of(
      namespace,
      `${query.ignored} ${query.lanes.join()} ${query.changeSetTests.join()} ${kind}`,
      build,
    );
  }

  of(namespace: Namespace, question: string, build: () => string): Answer {
    const id = `${namespace.state} ${question}`;
    let answer = this.known.get(id);
    if (!answer) {
      answer = answerOf(build());
      this.known.set(id, answer);
    }
    return answer;
  }
}
