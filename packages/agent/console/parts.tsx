import type { Json } from '@keyfall/sdk/internal';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { useAction } from './hooks.ts';

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}

/** A string as it reads, and any other value as JSON. */
export function Value({ value }: { value: Json | undefined }): VNode {
  if (value === undefined) return <div class="value absent">no entry</div>;
  if (value === '') return <div class="value absent">empty text</div>;
  return typeof value === 'string' ? (
    <div class="value" dir="auto">
      {value}
    </div>
  ) : (
    <div class="value json">{JSON.stringify(value, null, 2)}</div>
  );
}

export function Pattern({ pattern, changeSet }: { pattern: string; changeSet?: string | undefined }): VNode {
  return (
    <span class="place">
      <code class="pattern" dir="ltr">
        {pattern}
      </code>
      {changeSet !== undefined && <bdi class="badge staged">{changeSet}</bdi>}
    </span>
  );
}

export function Problem({ error }: { error: Error | undefined }): VNode | null {
  return error ? (
    <p class="problem" role="alert">
      {error.message}
    </p>
  ) : null;
}

export function Head({ columns }: { columns: string[] }): VNode {
  return (
    <thead>
      <tr>
        {columns.map((name) => (
          <th key={name}>{name}</th>
        ))}
      </tr>
    </thead>
  );
}

interface DialogProps {
  title: string;
  /** The label of the button that submits. */
  action: string;
  isDangerous?: boolean;
  isDisabled?: boolean;
  /** Resolves to whether the dialog is done. */
  onSubmit(): Promise<boolean>;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form. The browser keeps the focus inside it, and returns it afterwards. */
export function Dialog(props: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { isBusy, error, run } = useAction();
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (props.isDisabled) return;
    void run(async () => {
      if (await props.onSubmit()) dialog.current?.close();
    });
  };
  const submitByKey = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey))
      dialog.current!.querySelector('form')!.requestSubmit();
  };
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={props.onClose} onKeyDown={submitByKey}>
      <form class="form" onSubmit={submit} aria-busy={isBusy}>
        <h2 id={titleId}>{props.title}</h2>
        {props.children}
        <Problem error={error} />
        <footer>
          <button type="button" onClick={() => dialog.current!.close()}>
            Cancel
          </button>
          <button type="submit" class={props.isDangerous ? 'danger' : 'primary'} disabled={props.isDisabled}>
            {props.action}
          </button>
        </footer>
      </form>
    </dialog>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  placeholder?: string;
  required?: boolean;
  readOnly?: boolean;
  list?: string;
}

export function Field({ label, onInput, list, ...rest }: FieldProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        {...rest}
        {...(list === undefined ? {} : { list })}
        type="text"
        dir="auto"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}

interface CheckProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Check({ label, checked, onChange }: CheckProps): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
