import { KeyfallError } from '@keyfall/sdk/internal';
import type { FastifyInstance } from 'fastify';
import { nodeScopeOf } from '../../../nodes/grants.ts';
import { type LabelKind, listLabelled, type MemberRow } from '../../../store/nodes.ts';
import type { Grant } from '../../../store/tokens.ts';
import type { HttpHost } from '../host.ts';
import { listOf, mapOf, NODE_FAILURE, responses, shape, text } from '../schemas.ts';
import { parseLabel } from './common.ts';
import { nameOf } from './configurations.ts';
import { shownPath } from './ephemerals.ts';
import { sendPieces } from './pieces.ts';

type Pages = AsyncIterable<MemberRow[]> | never[];

const MEMBERS = {
  configurations: listOf(shape({ id: text(), name: text(), format: text() })),
  ephemerals: listOf(shape({ id: text(), path: text() })),
};

const NEXT_LIST = '],"ephemerals":[';

export function addLabelRoutes(app: FastifyInstance, { services }: HttpHost): void {
  const tags = ['Tags and links'];
  for (const kind of ['tag', 'link'] as const) {
    const visible = (grant: Grant, name?: string): Pages => {
      const scope = nodeScopeOf(grant);
      return scope === undefined ? [] : listLabelled(services.store, kind, scope, name);
    };

    const listing = {
      tags,
      summary: `List the ${kind}s, with their members`,
      response: responses(mapOf(shape(MEMBERS), 'By name.'), NODE_FAILURE),
    };
    for (const url of [`/${kind}s`, `/${kind}s/`]) {
      app.get(url, { schema: { ...listing, hide: url.endsWith('/') } }, (request, reply) =>
        sendPieces(reply, everyLabel(visible(request.grant!))),
      );
    }

    const schema = {
      tags,
      summary: `List a ${kind}'s members`,
      response: responses(shape({ name: text(), ...MEMBERS }), NODE_FAILURE),
    };
    app.get<{ Params: { '*': string } }>(`/${kind}s/*`, { schema }, async (request, reply) =>
      sendPieces(reply, oneLabel(kind, visible(request.grant!, parseLabel(kind, request.params['*'])))),
    );
  }
}

async function* everyLabel(pages: Pages): AsyncGenerator<string> {
  yield '{';
  yield* labelsIn(pages, (name) => `${JSON.stringify(name)}:{`);
  yield '}';
}

async function* oneLabel(kind: LabelKind, pages: Pages): AsyncGenerator<string> {
  const hasMembers = yield* labelsIn(pages, (name) => `{"name":${JSON.stringify(name)},`);
  if (!hasMembers) throw new KeyfallError('NOT_FOUND', `Nothing that this token may see has this ${kind}.`);
}

/**
 * Writes an object for each label, which `open` begins, and returns whether there was any. Rows come by label
 * and path, so each label's configurations come before its ephemeral nodes.
 */
async function* labelsIn(pages: Pages, open: (name: string) => string): AsyncGenerator<string, boolean> {
  let last: MemberRow | undefined;
  for await (const page of pages) {
    let json = '';
    for (const row of page) {
      const [path, id, format, label] = row;
      const [, , lastFormat, lastLabel] = last ?? [];
      if (!last || label !== lastLabel) {
        if (last) json += `${endAfter(last)},`;
        json += `${open(label)}"configurations":[${format ? '' : NEXT_LIST}`;
      } else json += lastFormat && !format ? NEXT_LIST : ',';
      json += JSON.stringify(format ? { id, name: nameOf(path), format } : { id, path: shownPath(path) });
      last = row;
    }
    yield json;
  }
  if (last) yield endAfter(last);
  return last !== undefined;
}

function endAfter([, , format]: MemberRow): string {
  return `${format ? NEXT_LIST : ''}]}`;
}
