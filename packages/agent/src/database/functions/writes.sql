-- What agents call to write. Functions keep their plans for a connection's life, while a table may
-- grow from nothing to millions of rows, so the entry points rule out sequential scans.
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
CREATE OR REPLACE FUNCTION keyfall.rows_set_by(changes jsonb)
RETURNS TABLE (key text, pattern jsonb, change_set text, value json, expires_at timestamptz) LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT c ->> 'key', c -> 'slots', coalesce(c ->> 'changeSet', ''), (c ->> 'json')::json, keyfall.from_ms((c -> 'expiresAt')::bigint)
  FROM jsonb_array_elements(changes) AS c WHERE c ? 'json' ORDER BY c ? 'changeSet';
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

-- Takes [{ key, slots, changeSet?, json?, expiresAt? }], at most one for each entry. No json means delete.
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
    INSERT INTO keyfall.entries (namespace, key, pattern, change_set, value, expires_at) SELECT target, * FROM keyfall.rows_set_by(changes);
  ELSE
    INSERT INTO keyfall.entries AS e (namespace, key, pattern, change_set, value, expires_at) SELECT target, * FROM keyfall.rows_set_by(changes)
    ON CONFLICT ON CONSTRAINT entries_pkey DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at
    WHERE e.change_set <> '' OR (e.value::text, e.expires_at) IS DISTINCT FROM (excluded.value::text, excluded.expires_at);
  END IF;
END $$;

-- Takes { glob: { text, isPrefix }, slots? } or { changeSet }.
CREATE OR REPLACE FUNCTION keyfall.apply_removal(target text, removal jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  first_key text := removal #>> '{glob,text}';
  last_key text := CASE WHEN (removal #> '{glob,isPrefix}')::boolean THEN keyfall.last_key(first_key) ELSE first_key END;
BEGIN
  IF removal ? 'changeSet' THEN
    DELETE FROM keyfall.entries WHERE ctid = ANY (ARRAY(
      WITH staged AS MATERIALIZED (SELECT ctid, namespace FROM keyfall.entries WHERE change_set <> '' AND change_set = removal ->> 'changeSet')
      SELECT ctid FROM staged WHERE namespace = target
    ));
    RETURN;
  END IF;
  IF removal ? 'slots' THEN
    DELETE FROM keyfall.entries
    WHERE namespace = target AND key BETWEEN first_key AND last_key AND pattern_hash = keyfall.hash_pattern(removal -> 'slots');
  ELSE
    DELETE FROM keyfall.entries WHERE namespace = target AND key BETWEEN first_key AND last_key;
    DELETE FROM keyfall.descriptions WHERE namespace = target AND key BETWEEN first_key AND last_key;
  END IF;
END $$;

-- The entries that differ from what they were at a revision, of one key or (with NULL) of all.
CREATE OR REPLACE FUNCTION keyfall.changes_to_undo(target text, only_key text, to_revision bigint)
RETURNS TABLE (key text, pattern jsonb, change_set text, current_value json, past_value json, past_expires_at timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT past.key, past.pattern, past.change_set, e.value, past.value, past.expires_at
  FROM (
    SELECT DISTINCT ON (c.key, c.pattern, c.change_set) c.key, c.pattern, c.change_set,
      CASE WHEN coalesce(c.old_expires_at > now(), true) THEN c.old_value END AS value,
      CASE WHEN c.old_expires_at > now() THEN c.old_expires_at END AS expires_at
    FROM keyfall.changes c
    -- The bound is repeated in the form that the index by key holds.
    WHERE c.revision > to_revision AND c.namespace = target AND (only_key IS NULL OR c.key = only_key AND -c.revision < -to_revision)
    ORDER BY c.key, c.pattern, c.change_set, c.sequence
  ) AS past
  LEFT JOIN LATERAL (
    SELECT value, expires_at FROM keyfall.entries
    WHERE namespace = target AND key = past.key AND pattern_hash = keyfall.hash_pattern(past.pattern) AND change_set = past.change_set
    LIMIT 1
  ) AS e ON true
  WHERE (e.value::text, e.expires_at) IS DISTINCT FROM (past.value::text, past.expires_at);
END;

CREATE OR REPLACE FUNCTION keyfall.apply_rollback(target text, only_key text, to_revision bigint) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  part jsonb;
BEGIN
  -- The lock keeps the log from being pruned under this.
  PERFORM FROM keyfall.revisions WHERE revision = to_revision FOR KEY SHARE;
  IF NOT FOUND THEN PERFORM keyfall.refuse(format('History no longer reaches back to revision %s.', to_revision)); END IF;
  FOR part IN
    SELECT jsonb_agg(change) FROM (
      SELECT jsonb_strip_nulls(jsonb_build_object(
          'key', key, 'slots', pattern, 'changeSet', nullif(change_set, ''), 'json', past_value::text, 'expiresAt', keyfall.to_ms(past_expires_at)
        )) AS change,
        sum(octet_length(key) + coalesce(octet_length(past_value::text), 0) + 200) OVER (ORDER BY change_set ROWS UNBOUNDED PRECEDING) AS bytes
      FROM keyfall.changes_to_undo(target, only_key, to_revision)
    ) AS sized GROUP BY bytes / 2000000 ORDER BY bytes / 2000000
  LOOP
    PERFORM keyfall.apply_changes(target, part);
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION keyfall.apply_upload(target text, upload uuid, parts integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  changes jsonb;
  checked_with jsonb;
BEGIN
  FOR wanted IN 1 .. parts LOOP
    DELETE FROM keyfall.uploads u WHERE u.id = upload AND u.part = wanted RETURNING u.changes, u.schemas INTO changes, checked_with;
    IF NOT FOUND THEN PERFORM keyfall.refuse('The database lost part of the import before it was merged. Run it again.'); END IF;
    IF checked_with <> (SELECT schemas FROM keyfall.namespaces WHERE name = target) THEN
      PERFORM keyfall.refuse('The value schemas changed during the import. Run it again.');
    END IF;
    PERFORM keyfall.apply_changes(target, changes);
  END LOOP;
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
  IF write ? 'descriptions' THEN
    DELETE FROM keyfall.descriptions
    WHERE namespace = target AND key = ANY (ARRAY(SELECT d ->> 0 FROM jsonb_array_elements(write -> 'descriptions') d));
    INSERT INTO keyfall.descriptions SELECT target, d ->> 0, d ->> 1 FROM jsonb_array_elements(write -> 'descriptions') d WHERE d ->> 1 <> '';
  END IF;
END $$;

-- Whether something that a plan read has changed since. A read is an entry, a whole key or a whole change set.
CREATE OR REPLACE FUNCTION keyfall.reads_changed(target text, since bigint, reads jsonb) RETURNS boolean
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN EXISTS (
    WITH recent AS MATERIALIZED (SELECT namespace, key, pattern, change_set FROM keyfall.changes WHERE revision > since)
    SELECT shape FROM recent, LATERAL (VALUES
      (jsonb_strip_nulls(jsonb_build_object('key', key, 'slots', pattern, 'changeSet', nullif(change_set, '')))),
      (jsonb_build_object('key', key)),
      (jsonb_build_object('changeSet', change_set))
    ) AS shapes (shape) WHERE namespace = target
    INTERSECT SELECT jsonb_array_elements(reads)
  );
END $$;

-- Commits writes that an agent planned at one position, in order, each as a revision of its own. It stops
-- before the first whose plan no longer holds, and returns an outcome for each of the others, with the head.
CREATE OR REPLACE FUNCTION keyfall.commit_writes(store uuid, base bigint, base_id bigint, lock_timeout_ms integer, writes jsonb)
RETURNS json LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  write jsonb;
  target text;
  outcome json;
  outcomes json[] := '{}';
  done text;
BEGIN
  PERFORM set_config('lock_timeout', lock_timeout_ms::text, true);
  PERFORM keyfall.lock_for_writing();
  IF NOT EXISTS (
    SELECT FROM keyfall.head h, keyfall.revisions r WHERE h.singleton AND h.store_id = store AND r.revision = base AND r.revision_id = base_id
  ) THEN
    RETURN '{"outcomes": []}';
  END IF;

  FOR write IN SELECT jsonb_array_elements(writes) LOOP
    target := write ->> 'namespace';
    SELECT r.outcome INTO outcome FROM keyfall.requests r WHERE r.id = (write ->> 'requestId')::uuid;
    IF NOT FOUND AND keyfall.to_ms(clock_timestamp()) > (write -> 'deadline')::bigint THEN
      -- Its caller has given up, and may have made later writes by now.
      outcome := '{"late": true}';
    ELSIF NOT FOUND THEN
      EXIT WHEN (SELECT revision FROM keyfall.namespaces WHERE name = target) IS DISTINCT FROM (write -> 'namespaceRevision')::bigint;
      EXIT WHEN write ? 'reads' AND keyfall.reads_changed(target, base, write -> 'reads');
      done := keyfall.open_revision();
      done := set_config('keyfall.actor', write ->> 'actor', true);
      done := set_config('keyfall.message', coalesce(write ->> 'message', ''), true);
      done := keyfall.apply_write(target, write);
      INSERT INTO keyfall.requests AS r
      SELECT (write ->> 'requestId')::uuid, keyfall.from_ms((write -> 'deadline')::bigint), json_build_object(
        'revision', h.revision,
        'refusal', write -> 'refusal',
        'changed', coalesce((SELECT change_count FROM keyfall.revisions WHERE revision = keyfall.current_revision()), 0),
        'version', (
          SELECT json_build_object('revision', e.revision, 'revisionId', e.revision_id) FROM keyfall.entries e
          WHERE write ? 'reportsVersion' AND e.namespace = target AND e.key = write #>> '{changes,0,key}'
            AND e.pattern_hash = keyfall.hash_pattern(write #> '{changes,0,slots}')
            AND e.change_set = coalesce(write #>> '{changes,0,changeSet}', '')
        )
      ) FROM keyfall.head h WHERE h.singleton
      RETURNING r.outcome INTO outcome;
      done := set_config('keyfall.revision', '', true);
    END IF;
    outcomes := outcomes || outcome;
  END LOOP;
  RETURN (
    SELECT json_build_object('outcomes', outcomes, 'head', json_build_object('revision', h.revision, 'revisionId', h.revision_id))
    FROM keyfall.head h WHERE h.singleton
  );
END $$;

-- Any agent may call it. They take turns at the lock, so each entry is deleted once.
CREATE OR REPLACE FUNCTION keyfall.delete_expired() RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  moment timestamptz := clock_timestamp();
  deleted bigint;
BEGIN
  PERFORM set_config('lock_timeout', '1000', true), set_config('keyfall.actor', 'expiry', true);
  IF NOT EXISTS (SELECT FROM keyfall.entries WHERE expires_at <= moment) THEN RETURN 0; END IF;
  PERFORM keyfall.lock_for_writing();
  DELETE FROM keyfall.entries
  WHERE ctid = ANY (ARRAY(SELECT ctid FROM keyfall.entries WHERE expires_at <= moment ORDER BY expires_at LIMIT 5000));
  GET DIAGNOSTICS deleted = ROW_COUNT;
  RETURN deleted;
END $$;

-- Drops the oldest history past either limit, a bounded amount at a time, and says whether more is due.
CREATE OR REPLACE FUNCTION keyfall.prune() RETURNS boolean LANGUAGE plpgsql SET jit = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  keep_from bigint;
  last_due bigint;
  held bigint;
BEGIN
  PERFORM set_config('lock_timeout', '1000', true);
  IF NOT pg_try_advisory_xact_lock(hashtext('keyfall.prune')) THEN RETURN false; END IF;
  DELETE FROM keyfall.requests WHERE deadline < now() - interval '1 minute';
  DELETE FROM keyfall.uploads WHERE uploaded_at < now() - interval '1 day';

  -- Sequence numbers may have gaps, so their span is a quick upper bound that mostly spares the exact sum.
  SELECT (SELECT sequence FROM keyfall.changes ORDER BY revision DESC LIMIT 1) - (SELECT sequence FROM keyfall.changes ORDER BY revision LIMIT 1)
    + (SELECT change_count FROM keyfall.revisions WHERE revision = (SELECT max(revision) FROM keyfall.changes))
    + (SELECT change_count FROM keyfall.revisions WHERE revision = (SELECT min(revision) FROM keyfall.changes)) INTO held;
  IF held > (SELECT changes FROM keyfall.retention) THEN SELECT sum(change_count) INTO held FROM keyfall.revisions; END IF;

  -- The newest revision that is due stays, without its changes, as the point that history reaches back to.
  SELECT max(revision) FILTER (WHERE is_due AND dropped - change_count < 200000), max(revision) FILTER (WHERE is_due)
  INTO keep_from, last_due
  FROM (
    SELECT revision, change_count, sum(change_count) OVER in_order AS dropped,
      written_at < now() - make_interval(days => days) OR held - (sum(change_count) OVER in_order - change_count) > changes AS is_due
    FROM (SELECT * FROM keyfall.revisions WHERE revision < (SELECT revision FROM keyfall.head) ORDER BY revision LIMIT 50000) AS oldest,
      keyfall.retention
    WINDOW in_order AS (ORDER BY revision)
  ) AS judged;
  IF keep_from IS NULL THEN RETURN false; END IF;
  DELETE FROM keyfall.revisions WHERE revision < keep_from;
  GET DIAGNOSTICS held = ROW_COUNT;
  DELETE FROM keyfall.changes WHERE revision <= keep_from;
  UPDATE keyfall.revisions SET change_count = 0, byte_count = 0 WHERE revision = keep_from AND change_count > 0;
  RETURN last_due > keep_from OR held >= 49999;
END $$;
