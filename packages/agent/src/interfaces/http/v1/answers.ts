import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { KeyfallError, LIMITS, runInSlices, type Steps } from '@keyfall/sdk/internal';
import type { FastifyReply } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Namespace } from '../../../feed/namespace.ts';
import { assemble, type Members, sweep } from '../../../operations/sweep.ts';
import { hashInSteps } from '../bodies.ts';
import { JSON_TYPE, sendVersioned } from '../conditions.ts';
import { LARGE_BYTES, type LargeAnswers } from '../large-answers.ts';

const KEPT_ENTRY_CHARACTERS = 32 * 2 ** 20;
const KEPT_SWEEP_BYTES = LIMITS.batchBytes + 2 ** 20;
const OVERHEAD = 200;
const TAG_CHARACTERS = 22;

/** Its tag depends on the body alone, so it is the same from every agent, and outlasts unrelated changes. */
interface Answer<Body> {
  body: Body;
  tag: string;
}

interface SweptAnswer extends Answer<Buffer> {
  /** The namespace's, at the moment that the answer shows. */
  state: number;
  revision: number;
}

/** A question whose answer may run to the whole namespace. */
export interface WideQuestion {
  /** Equal for questions that always have the same answer. */
  id: string;
  /** Equal for questions that have the same answer in the namespace's present state, as unknown tenants do. */
  idNow(): string;
  members: Members;
  /** What stands before and after the members. */
  envelope: readonly [string, string];
  /** How to ask for less. */
  hint: string;
}

function cacheOf<Kept extends Answer<string | Buffer>>(maxSize: number): LRUCache<string, Kept> {
  return new LRUCache({ maxSize, sizeCalculation: ({ body }, id) => body.length + id.length + OVERHEAD });
}

function send(reply: FastifyReply, { tag, body }: Answer<string | Buffer>): void {
  sendVersioned(reply.request, reply, tag, JSON_TYPE, body);
}

/** Finished answers, until their namespace changes. A client that polls a bundle then costs almost nothing. */
export class Answers {
  private readonly large: LargeAnswers;
  private readonly entries = cacheOf<Answer<string>>(KEPT_ENTRY_CHARACTERS);
  private readonly swept = cacheOf<SweptAnswer>(KEPT_SWEEP_BYTES);
  private readonly building = new WeakMap<Namespace, Map<string, Promise<SweptAnswer>>>();
  private lastLargeBuild: Promise<unknown> = Promise.resolve();
  private lastLargeSend: Promise<unknown> = Promise.resolve();

  constructor(large: LargeAnswers) {
    this.large = large;
  }

  sendEntry(reply: FastifyReply, namespace: Namespace, entry: number, write: () => string): void {
    const id = `${namespace.state} ${entry}`;
    let answer = this.entries.get(id);
    if (!answer) {
      const body = write();
      answer = { body, tag: hash('sha256', body, 'base64url').slice(0, TAG_CHARACTERS) };
      this.entries.set(id, answer);
    }
    send(reply, answer);
  }

  /** No promise is made for a small answer that is at hand. */
  sendWide(reply: FastifyReply, namespace: Namespace, question: WideQuestion): unknown {
    const known = this.known(namespace, question);
    if (known && known.body.length < LARGE_BYTES) return send(reply, known);
    return this.answer(namespace, question).then(async (answer) => {
      if (answer.body.length >= LARGE_BYTES) {
        // Filling a socket's buffer takes a millisecond or two, so only one reader starts in each turn.
        this.lastLargeSend = this.lastLargeSend.then(() => setImmediate());
        await this.lastLargeSend;
      }
      send(reply.header('keyfall-revision', Math.max(answer.revision, revisionOf(reply))), answer);
      return reply;
    });
  }

  private known(namespace: Namespace, question: WideQuestion): SweptAnswer | undefined {
    const answer = this.swept.get(`${namespace.name} ${question.idNow()}`);
    return answer?.state === namespace.state ? answer : undefined;
  }

  /** Callers share a build, unless it shows a moment from before they asked. */
  private async answer(namespace: Namespace, question: WideQuestion): Promise<SweptAnswer> {
    const { state } = namespace;
    const { id } = question;
    const builds = this.building.get(namespace) ?? new Map<string, Promise<SweptAnswer>>();
    this.building.set(namespace, builds);
    for (;;) {
      let building = builds.get(id);
      if (!building) {
        building = this.build(namespace, question).finally(() => builds.delete(id));
        builds.set(id, building);
      }
      const answer = await building;
      if (answer.state >= state) return answer;
    }
  }

  /** Large answers are built one at a time, which bounds the memory that building takes. */
  private async build(namespace: Namespace, question: WideQuestion): Promise<SweptAnswer> {
    const small =
      this.known(namespace, question) ?? (await runInSlices(this.sweep(namespace, question, LARGE_BYTES)));
    if (small) return small;
    const building = this.lastLargeBuild.then(() => {
      const known = this.known(namespace, question);
      if (known) return known;
      const refusal = this.large.refusal();
      if (refusal) throw refusal;
      return runInSlices(this.sweep(namespace, question, LIMITS.batchBytes));
    });
    this.lastLargeBuild = building.then(
      () => {},
      () => {},
    );
    const answer = await building;
    if (answer) return answer;
    throw new KeyfallError('LIMIT_EXCEEDED', `The answer would be over 64 MiB. ${question.hint}`);
  }

  private *sweep(
    namespace: Namespace,
    question: WideQuestion,
    maxBytes: number,
  ): Steps<SweptAnswer | undefined> {
    const found = yield* sweep(namespace, question.members, maxBytes);
    if (!found) return undefined;
    const { state, position } = namespace;
    const id = `${namespace.name} ${question.idNow()}`;
    const body = yield* assemble(found, question.envelope);
    if (body.length > LIMITS.batchBytes) return undefined;
    const tag = (yield* hashInSteps(body)).slice(0, TAG_CHARACTERS);
    // Readers from before and after an unrelated change then share one copy.
    const earlier = this.swept.get(id);
    const answer = {
      body: earlier?.tag === tag ? earlier.body : body,
      tag,
      state,
      revision: position.revision,
    };
    this.swept.set(id, answer);
    return answer;
  }
}

/** The revision at which the request arrived. A kept answer holds for it too, and may be labelled with an older one. */
function revisionOf(reply: FastifyReply): number {
  return Number(reply.getHeader('keyfall-revision'));
}
