import type { ContextOf, KeyOf, NamespaceTypes, NoKey } from '../client/typed.ts';
import type { ViewOptions } from '../read/view.ts';

/** More values than the source text needs are fine, since a translation may use them. */
type Arguments<Needs> = object extends Needs ? [values?: Needs & Extras] : [values: Needs & Extras];

// biome-ignore lint/suspicious/noExplicitAny: only an index of any also accepts a value whose type is an interface
type Extras = { readonly [name: string]: any };

export interface TypedTranslate<
  Types extends NamespaceTypes,
  Keys extends PropertyKey = KeyOf<Types> | keyof Types['messages'],
  Messages extends object = Types['messages'],
> {
  <Key extends Keys>(
    key: NoKey | Key,
    ...values: Arguments<Messages extends Record<NoInfer<Key>, infer Needs> ? Needs : object>
  ): string;
  readonly locale: string;
}

export interface TypedTranslator<Types extends NamespaceTypes, Translate = TypedTranslate<Types>> {
  for(locale?: string | null, otherDomains?: ContextOf<Types>, options?: ViewOptions): Translate;
}
