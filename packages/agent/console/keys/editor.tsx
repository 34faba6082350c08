import type { Entry, Json } from '@keyfall/sdk/internal';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Failure } from '../api.ts';
import { useWorkspace } from '../hooks.ts';
import { Dialog, Field, Value } from '../parts.tsx';
import { amendRoute } from '../route.ts';
import { inputToJson, type Reading, ReadingChoice } from './input.tsx';

type Address = Pick<Entry, 'key' | 'pattern' | 'changeSet'>;

/** What somebody else has stored at an address. Without a version, they deleted it. */
interface Conflict {
  address: Address;
  version?: string | undefined;
  value?: Json | undefined;
}

interface EditorProps {
  /** Without it, the reader names a new key. */
  name?: string;
  /** Without it, the reader adds an entry. */
  entry?: Entry | undefined;
  pattern?: string;
  onClose(): void;
}

export function addressOf({ key, pattern, changeSet }: Address): Address {
  return { key, pattern, changeSet };
}

function isSameAddress(a: Address, b: Address): boolean {
  return a.key === b.key && a.pattern === b.pattern && a.changeSet === b.changeSet;
}

/** A text area would turn a carriage return into a line feed. */
function isPlainText(value: Json): value is string {
  return typeof value === 'string' && !value.includes('\r');
}

export function Editor({ name, entry, pattern: suggested = '*', onClose }: EditorProps): VNode {
  const { api, namespace, announce } = useWorkspace();
  const original = entry ? entry.value : '';
  const [key, setKey] = useState(name ?? '');
  const [pattern, setPattern] = useState(entry?.pattern ?? suggested);
  const [reading, setReading] = useState<Reading>(!entry ? 'typed' : isPlainText(original) ? 'text' : 'json');
  const isJson = reading === 'json';
  const [text, setText] = useState(isPlainText(original) ? original : JSON.stringify(original, null, 2));
  const [changeSet, setChangeSet] = useState(entry?.changeSet ?? '');
  const [message, setMessage] = useState('');
  const [conflicts, setConflicts] = useState<Conflict[]>([]);
  const area = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (name !== undefined) area.current!.focus();
  }, []);

  const address = { key, pattern, changeSet: changeSet || undefined };
  const conflict = conflicts.find((each) => each.address.key === key && each.address.pattern === pattern);
  /** The version that the reader has seen there, which is the only one that a save may replace. */
  const seenAt = (place: Address): string | undefined => {
    const shown = conflicts.find((each) => isSameAddress(each.address, place));
    if (shown) return shown.version;
    return entry && isSameAddress(entry, place) ? entry.version : undefined;
  };
  const showConflict = (place: Address, { version, value }: Partial<Conflict>): false => {
    setConflicts([{ address: place, version, value }, ...conflicts]);
    return false;
  };

  const save = async (): Promise<boolean> => {
    const json = await inputToJson(text, reading, address, api, namespace.name);
    if (entry && address.changeSet !== entry.changeSet) {
      // Publishing notices only what changes after staging, and this may have changed before.
      const origin = addressOf(entry);
      const current = await api.call<Entry>('entry', { query: { ...origin } }).catch((error: Failure) => {
        if (error.code !== 'NOT_FOUND') throw error;
      });
      if (current?.version !== seenAt(origin)) return showConflict(origin, current ?? {});
    }
    const version = seenAt(address);
    const ttlSeconds =
      entry?.expiresAt && Math.max(1, Math.ceil((+new Date(entry.expiresAt) - Date.now()) / 1000));
    const details = JSON.stringify({ message, ttlSeconds }).slice(1);
    const body = `{"value":${json},${details}`;
    const headers: Record<string, string> = version
      ? { 'if-match': `"${version}"` }
      : { 'if-none-match': '*' };
    try {
      await api.call('entry', { method: 'PUT', query: address, headers, body });
    } catch (error) {
      if ((error as Failure).code === 'VERSION_CONFLICT') return showConflict(address, error as Failure);
      throw error;
    }
    announce(changeSet ? `Staged in ${changeSet}.` : 'Saved.');
    amendRoute({ key });
    return true;
  };

  return (
    <Dialog
      title={entry ? 'Edit entry' : 'Add entry'}
      action={conflict ? 'Replace with mine' : changeSet ? 'Stage' : 'Save'}
      isDangerous={conflict !== undefined}
      onSubmit={save}
      onClose={onClose}
    >
      <div class="pair">
        <Field label="Key" value={key} onInput={setKey} required readOnly={name !== undefined} />
        <Field
          label={`Pattern (${namespace.domains.map((domain) => domain.name).join('|') || '*'})`}
          value={pattern}
          onInput={setPattern}
          required
          readOnly={entry !== undefined}
        />
      </div>
      {conflict && (
        <p class="warning" role="alert">
          {entry ? 'This entry has changed since you opened it.' : 'This entry already exists.'} Nothing was
          saved. Compare the two versions.
        </p>
      )}
      <div class={conflict && 'pair'}>
        {conflict && (
          <section class="field theirs" aria-label="Stored now">
            <span>Stored now</span>
            <Value value={conflict.value} />
          </section>
        )}
        <label class="field">
          <span>{conflict ? 'Your value' : 'Value'}</span>
          <textarea
            ref={area}
            rows={5}
            class={isJson ? 'json' : undefined}
            dir={isJson ? 'ltr' : 'auto'}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
      </div>
      <ReadingChoice value={reading} onChange={setReading} />
      <div class="pair">
        <Field
          label="Change set"
          value={changeSet}
          onInput={setChangeSet}
          placeholder="none: goes live at once"
          list="change-sets"
          readOnly={entry?.changeSet !== undefined}
        />
        <Field label="Note for the history" value={message} onInput={setMessage} placeholder="optional" />
      </div>
      <datalist id="change-sets">
        {namespace.changeSets.map((set) => (
          <option key={set.name} value={set.name} />
        ))}
      </datalist>
    </Dialog>
  );
}
