-- What each kind of write does to the tables. commit.sql calls these, under the lock.
-- change-log.sql explains `done`.

-- The same order as a plain statement takes them in, so that TRUNCATE cannot deadlock with it.
CREATE OR REPLACE FUNCTION keyfall.lock_for_writing() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  LOCK TABLE keyfall.entries IN ROW EXCLUSIVE MODE;
  PERFORM keyfall.open_revision();
END $$;

-- The last key that can start with a prefix.
CREATE OR REPLACE FUNCTION keyfall.last_key(prefix text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN prefix || repeat(chr(1114111), 512);

-- The changes that set a value, as rows. A staged entry is based on the live one as the write leaves it, so it comes last.
DROP FUNCTION IF EXISTS keyfall.rows_set_by(jsonb);
CREATE OR REPLACE FUNCTION keyfall.rows_set_by(changes jsonb, rebases boolean DEFAULT false)
RETURNS TABLE (key text, pattern jsonb, pattern_hash bytea, change_set text, value json, expires_at timestamptz, based_on bigint) LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT c ->> 'key', c -> 'slots', keyfall.hash_pattern(c -> 'slots'), coalesce(c ->> 'changeSet', ''), (c ->> 'json')::json,
    coalesce(statement_timestamp() + make_interval(secs => (c -> 'ttlSeconds')::float8), keyfall.from_ms((c -> 'expiresAt')::bigint)),
    (c -> 'basedOn')::bigint
  FROM jsonb_array_elements(changes) AS c WHERE c ? 'json' AND c ? 'rebase' = rebases ORDER BY c ? 'changeSet';
END;

-- Whether no stored key lies among those of the changes.
CREATE OR REPLACE FUNCTION keyfall.is_new_range(target text, changes jsonb) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  first_key text;
  last_key text;
BEGIN
  SELECT min(c ->> 'key' COLLATE "C"), max(c ->> 'key' COLLATE "C") INTO first_key, last_key FROM jsonb_array_elements(changes) AS c;
  RETURN NOT EXISTS (SELECT FROM keyfall.entries WHERE namespace = target AND key BETWEEN first_key AND last_key);
END $$;

-- Takes [{ key, slots, changeSet?, json?, ttlSeconds or expiresAt?, rebase?, basedOn? }], at most one for each entry.
-- No json means delete. A staged entry keeps its basis, unless rebase gives it basedOn or else the live entry's revision.
CREATE OR REPLACE FUNCTION keyfall.apply_changes(target text, changes jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF changes @? '$[*] ? (!exists(@.json))' THEN
    DELETE FROM keyfall.entries WHERE ctid = ANY (ARRAY(
      SELECT (
        SELECT ctid FROM keyfall.entries e
        WHERE e.namespace = target AND e.key = c ->> 'key' AND e.pattern_hash = keyfall.hash_pattern(c -> 'slots')
          AND e.change_set = coalesce(c ->> 'changeSet', '')
      ) FROM jsonb_array_elements(changes) AS c WHERE NOT c ? 'json'
    ));
  END IF;
  IF NOT changes @? '$[*].json' THEN RETURN; END IF;
  -- Looking out for conflicts takes a sixth of a large insert's time (`system` benchmarks).
  IF jsonb_array_length(changes) >= 1000 AND keyfall.is_new_range(target, changes) THEN
    INSERT INTO keyfall.entries (namespace, key, pattern, pattern_hash, change_set, value, expires_at, based_on)
    SELECT target, * FROM keyfall.rows_set_by(changes, false);
  ELSE
    INSERT INTO keyfall.entries AS e (namespace, key, pattern, pattern_hash, change_set, value, expires_at, based_on)
    SELECT target, * FROM keyfall.rows_set_by(changes, false)
    ON CONFLICT ON CONSTRAINT entries_pkey DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at
    WHERE (e.value::text, e.expires_at) IS DISTINCT FROM (excluded.value::text, excluded.expires_at);
  END IF;
  IF changes @? '$[*].rebase' THEN
    INSERT INTO keyfall.entries (namespace, key, pattern, pattern_hash, change_set, value, expires_at, based_on)
    SELECT target, * FROM keyfall.rows_set_by(changes, true)
    ON CONFLICT ON CONSTRAINT entries_pkey DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at, based_on = excluded.based_on;
  END IF;
END $$;

-- A change set's rows. It is a function of its own, so that the index of change sets finds them, and not a scan of the namespace.
CREATE OR REPLACE FUNCTION keyfall.staged_in(target text, name text) RETURNS tid[] LANGUAGE sql STABLE
RETURN ARRAY(
  WITH staged AS MATERIALIZED (SELECT ctid, namespace FROM keyfall.entries WHERE change_set <> '' AND change_set = name)
  SELECT ctid FROM staged WHERE namespace = target
);

-- Takes { glob: { text, isPrefix }, slots or where? } or { changeSet }.
CREATE OR REPLACE FUNCTION keyfall.apply_removal(target text, removal jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  first_key text := removal #>> '{glob,text}';
  last_key text := CASE WHEN (removal #> '{glob,isPrefix}')::boolean THEN keyfall.last_key(first_key) ELSE first_key END;
BEGIN
  IF removal ? 'changeSet' THEN
    DELETE FROM keyfall.entries WHERE ctid = ANY ((SELECT keyfall.staged_in(target, removal ->> 'changeSet'))::tid[]);
  ELSIF removal ? 'where' THEN
    DELETE FROM keyfall.entries WHERE namespace = target AND key BETWEEN first_key AND last_key AND pattern @> (removal -> 'where');
  ELSIF removal ? 'slots' THEN
    DELETE FROM keyfall.entries
    WHERE namespace = target AND key BETWEEN first_key AND last_key AND pattern_hash = keyfall.hash_pattern(removal -> 'slots');
  ELSE
    DELETE FROM keyfall.entries WHERE namespace = target AND key BETWEEN first_key AND last_key;
    DELETE FROM keyfall.descriptions WHERE namespace = target AND key BETWEEN first_key AND last_key;
  END IF;
END $$;

-- Why a change set cannot be published, if it cannot: { isUnknown }, or the first entry whose live one has changed.
CREATE OR REPLACE FUNCTION keyfall.publishing_obstacle(target text, name text, force boolean) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
  staged CONSTANT tid[] := keyfall.staged_in(target, name);
  moment CONSTANT timestamptz := clock_timestamp();
  overtaken record;
BEGIN
  IF NOT EXISTS (SELECT FROM keyfall.entries WHERE ctid = ANY (staged) AND coalesce(expires_at > moment, true)) THEN
    RETURN '{"isUnknown": true}';
  END IF;
  SELECT key, pattern, pattern_hash INTO overtaken FROM keyfall.entries
  WHERE NOT force AND ctid = ANY (staged) AND coalesce(expires_at > moment, true)
    AND based_on IS DISTINCT FROM keyfall.live_revision(target, key, pattern_hash)
  ORDER BY key LIMIT 1;
  IF NOT FOUND THEN RETURN NULL; END IF;
  RETURN json_build_object('key', overtaken.key, 'slots', overtaken.pattern, 'live', (
    SELECT json_build_object('revision', revision, 'revisionId', revision_id, 'json', value::text) FROM keyfall.entries
    WHERE namespace = target AND key = overtaken.key AND pattern_hash = overtaken.pattern_hash AND change_set = ''
      AND coalesce(expires_at > moment, true)
  ));
END $$;

-- The values never leave the database, so a change set may be of any size.
CREATE OR REPLACE FUNCTION keyfall.apply_publishing(target text, name text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  staged CONSTANT tid[] := keyfall.staged_in(target, name);
BEGIN
  -- The drafts go first, so that a key's newest record in history is that of its live entry.
  WITH drafts AS (DELETE FROM keyfall.entries WHERE ctid = ANY (staged) RETURNING *)
  INSERT INTO keyfall.entries (namespace, key, pattern, pattern_hash, value, expires_at)
  SELECT namespace, key, pattern, pattern_hash, value, expires_at FROM drafts
  WHERE coalesce(expires_at > statement_timestamp(), true)
  ON CONFLICT ON CONSTRAINT entries_pkey DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at;
END $$;

-- Takes [[key, text]]. An empty text removes the description.
CREATE OR REPLACE FUNCTION keyfall.apply_descriptions(target text, pairs jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM keyfall.descriptions WHERE namespace = target AND key = ANY (ARRAY(SELECT d ->> 0 FROM jsonb_array_elements(pairs) d));
  INSERT INTO keyfall.descriptions SELECT target, d ->> 0, d ->> 1 FROM jsonb_array_elements(pairs) d WHERE d ->> 1 <> '';
END $$;

CREATE OR REPLACE FUNCTION keyfall.apply_upload(target text, upload uuid, parts integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  staged keyfall.uploads;
BEGIN
  FOR wanted IN 1 .. parts LOOP
    DELETE FROM keyfall.uploads u WHERE u.id = upload AND u.part = wanted RETURNING u.* INTO staged;
    IF NOT FOUND THEN PERFORM keyfall.refuse('The database lost part of the data before it was merged. Run it again.'); END IF;
    IF staged.schemas <> (SELECT schemas FROM keyfall.namespaces WHERE name = target) THEN
      PERFORM keyfall.refuse('The value schemas changed during the import. Run it again.');
    END IF;
    IF staged.changes IS NOT NULL THEN PERFORM keyfall.apply_changes(target, staged.changes); END IF;
    IF staged.descriptions IS NOT NULL THEN PERFORM keyfall.apply_descriptions(target, staged.descriptions); END IF;
  END LOOP;
END $$;

-- Whether the revision that is being written has replaced something that changed after `since`, which its writer never saw.
CREATE OR REPLACE FUNCTION keyfall.has_overwritten(target text, since bigint) RETURNS boolean
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  this_revision CONSTANT bigint := keyfall.current_revision();
BEGIN
  -- The lock keeps the log from being pruned under this.
  PERFORM FROM keyfall.revisions WHERE revision = since FOR KEY SHARE;
  IF NOT FOUND THEN RETURN true; END IF;
  IF NOT EXISTS (SELECT FROM keyfall.revisions WHERE revision > since AND revision < this_revision AND target = ANY (namespaces)) THEN
    RETURN false;
  END IF;
  RETURN EXISTS (
    -- A restore, which changes entries without logging them.
    SELECT FROM keyfall.revisions WHERE revision > since AND revision < this_revision AND byte_count > 0 AND change_count = 0
  ) OR EXISTS (
    SELECT namespace, key, pattern, change_set FROM keyfall.changes WHERE revision > since AND revision < this_revision
    INTERSECT SELECT namespace, key, pattern, change_set FROM keyfall.changes WHERE revision = this_revision
  ) OR EXISTS (
    SELECT namespace, setting, domain, child FROM keyfall.setting_changes WHERE revision > since AND revision < this_revision
    INTERSECT SELECT namespace, setting, domain, child FROM keyfall.setting_changes WHERE revision = this_revision
  );
END $$;

CREATE OR REPLACE FUNCTION keyfall.apply_write(target text, write jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  done text;
BEGIN
  IF write ? 'provenance' THEN PERFORM keyfall.check_import_basis(target, write -> 'provenance'); END IF;
  IF write ? 'domains' THEN
    INSERT INTO keyfall.namespaces (name, domains) VALUES (target, write -> 'domains')
    ON CONFLICT (name) DO UPDATE SET domains = excluded.domains;
  END IF;
  IF write ? 'schemas' THEN UPDATE keyfall.namespaces SET schemas = write -> 'schemas' WHERE name = target; END IF;
  IF write ? 'translations' THEN UPDATE keyfall.namespaces SET translations = write -> 'translations' WHERE name = target; END IF;
  IF write ? 'drop' THEN DELETE FROM keyfall.namespaces WHERE name = target; END IF;
  IF write ? 'changes' THEN done := keyfall.apply_changes(target, write -> 'changes'); END IF;
  IF write ? 'removal' THEN PERFORM keyfall.apply_removal(target, write -> 'removal'); END IF;
  IF write ? 'upload' THEN
    PERFORM keyfall.apply_upload(target, (write #>> '{upload,id}')::uuid, (write #> '{upload,parts}')::integer);
  END IF;
  IF write ? 'provenance' THEN PERFORM keyfall.record_import(target, write -> 'provenance'); END IF;
  IF write ? 'rollback' THEN
    PERFORM keyfall.apply_rollback(target, write #>> '{rollback,key}', (write #> '{rollback,revision}')::bigint);
  END IF;
  IF write ? 'publish' THEN PERFORM keyfall.apply_publishing(target, write #>> '{publish,name}'); END IF;
  IF write ? 'descriptions' THEN PERFORM keyfall.apply_descriptions(target, write -> 'descriptions'); END IF;
  IF write ? 'unchangedSince' AND keyfall.has_overwritten(target, (write -> 'unchangedSince')::bigint) THEN
    RAISE EXCEPTION USING ERRCODE = 'KF003', MESSAGE = 'What this would replace has changed since it was shown, so nothing was written. Run it again.';
  END IF;
END $$;
