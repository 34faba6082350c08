-- Triggers that turn any write, however it was made, into a revision.
-- On the path of every write, a call's result is assigned to `done`, since PERFORM would start a whole query.

-- Takes the lock and picks this transaction's revision. The number is used up only if something changes.
CREATE OR REPLACE FUNCTION keyfall.open_revision() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  next_revision bigint;
  done text;
BEGIN
  IF current_setting('keyfall.revision', true) <> '' THEN RETURN; END IF;
  SELECT revision + 1 INTO next_revision FROM keyfall.head WHERE singleton AND NOT keyfall.is_subscriber() FOR UPDATE;
  IF NOT FOUND THEN
    RAISE EXCEPTION USING ERRCODE = 'read_only_sql_transaction', MESSAGE = CASE
      WHEN keyfall.is_subscriber() THEN 'This database subscribes to another Keyfall store. Write to the publisher, or drop the subscription first'
      ELSE 'This database has the schema keyfall but no store, since keyfall.head is empty. Restore its data'
    END;
  END IF;
  done := set_config('keyfall.revision', next_revision::text, true);
  done := set_config('keyfall.revision_id', keyfall.random_id()::text, true);
  done := set_config('keyfall.revision_row', '', true);
  IF current_setting('synchronous_commit') = 'off' THEN PERFORM set_config('synchronous_commit', 'on', true); END IF;
END $$;

CREATE OR REPLACE FUNCTION keyfall.current_revision() RETURNS bigint LANGUAGE sql STABLE
RETURN current_setting('keyfall.revision')::bigint;

-- A restore brings its own revisions and history.
CREATE OR REPLACE FUNCTION keyfall.is_restoring() RETURNS boolean LANGUAGE sql STABLE
RETURN coalesce(current_setting('keyfall.restoring', true) = 'on', false);

-- `bytes` is what a reader of the feed gets, and `logged_bytes` what history keeps.
DROP FUNCTION IF EXISTS keyfall.record_revision(text, bigint, bigint);
CREATE OR REPLACE FUNCTION keyfall.record_revision(namespace text, changes bigint, bytes bigint, logged_bytes bigint DEFAULT 0) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  this_revision bigint := keyfall.current_revision();
  this_id bigint := current_setting('keyfall.revision_id');
  place tid := nullif(current_setting('keyfall.revision_row'), '');
  done text;
BEGIN
  IF place IS NOT NULL THEN
    -- Found by its place, because the index would step over one old version for each earlier statement.
    UPDATE keyfall.revisions SET
      namespaces = array_remove(namespaces, namespace) || namespace, change_count = change_count + changes,
      byte_count = byte_count + bytes, history_bytes = history_bytes + logged_bytes
    WHERE ctid = place RETURNING ctid INTO place;
  END IF;
  IF place IS NULL THEN
    INSERT INTO keyfall.revisions (revision, revision_id, actor, message, namespaces, change_count, byte_count, history_bytes)
    VALUES (
      this_revision, this_id,
      left(coalesce(nullif(current_setting('keyfall.actor', true), ''), session_user), 256),
      left(nullif(current_setting('keyfall.message', true), ''), 4096),
      ARRAY[namespace], changes, bytes, logged_bytes
    ) RETURNING ctid INTO place;
    UPDATE keyfall.head SET revision = this_revision, revision_id = this_id WHERE singleton;
    done := pg_notify('keyfall', this_revision::text);
  END IF;
  done := set_config('keyfall.revision_row', place::text, true);
END $$;

CREATE OR REPLACE FUNCTION keyfall.before_write() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  done text;
BEGIN
  IF NOT keyfall.is_replicating() THEN done := keyfall.open_revision(); END IF;
  RETURN NULL;
END $$;

-- NULL if the entry does not exist, or has expired.
CREATE OR REPLACE FUNCTION keyfall.live_revision(target text, live_key text, hash bytea) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT revision FROM keyfall.entries
    WHERE namespace = target AND key = live_key AND pattern_hash = hash AND change_set = '' AND coalesce(expires_at > clock_timestamp(), true)
  );
END $$;

CREATE OR REPLACE FUNCTION keyfall.stamp_entry() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF keyfall.is_replicating() THEN RETURN NEW; END IF;
  NEW.pattern_hash := CASE WHEN NEW.pattern = OLD.pattern THEN OLD.pattern_hash ELSE keyfall.hash_pattern(NEW.pattern) END;
  IF keyfall.is_restoring() THEN RETURN NEW; END IF;
  -- A staged entry is based on the live one of the moment when it is first staged. Editing it keeps that, and with it any conflict.
  IF NEW.change_set = '' THEN
    NEW.based_on := NULL;
  ELSIF (TG_OP = 'INSERT' AND NEW.based_on IS NULL) OR (TG_OP = 'UPDATE' AND NEW.based_on IS NOT DISTINCT FROM OLD.based_on AND (
    OLD.expires_at <= clock_timestamp() OR OLD.change_set = '' OR (NEW.namespace, NEW.key, NEW.pattern) <> (OLD.namespace, OLD.key, OLD.pattern)
  )) THEN
    NEW.based_on := keyfall.live_revision(NEW.namespace, NEW.key, NEW.pattern_hash);
  END IF;
  -- Writing what is already there makes no new version.
  IF TG_OP = 'UPDATE' AND (NEW.namespace, NEW.key, NEW.pattern, NEW.change_set, NEW.value::text, NEW.expires_at, NEW.based_on)
    IS NOT DISTINCT FROM (OLD.namespace, OLD.key, OLD.pattern, OLD.change_set, OLD.value::text, OLD.expires_at, OLD.based_on)
  THEN
    RETURN NULL;
  END IF;
  NEW.revision := keyfall.current_revision();
  NEW.revision_id := current_setting('keyfall.revision_id');
  RETURN NEW;
END $$;

-- The parts of one statement reach the triggers in no useful order, so a delete could be logged after the
-- insert that replaced it. Only a revision that has logged something already can be in that position.
CREATE OR REPLACE FUNCTION keyfall.has_logged() RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM keyfall.head WHERE singleton AND revision = keyfall.current_revision());

CREATE OR REPLACE FUNCTION keyfall.refuse_if_refilled(old_namespace text, old_key text, old_hash bytea, old_change_set text) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  PERFORM keyfall.refuse('One statement removes the entry ' || keyfall.show(key) || ' and writes it again. Use two statements.')
  FROM keyfall.entries WHERE namespace = old_namespace AND key = old_key AND pattern_hash = old_hash AND change_set = old_change_set;
END $$;

CREATE OR REPLACE FUNCTION keyfall.log_written_entries() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  this_revision bigint;
  written record;
  replaced_bytes bigint := 0;
  done text;
BEGIN
  -- An upsert fires this for its inserts and for its updates, and mostly has only one kind.
  IF keyfall.is_replicating() OR NOT EXISTS (SELECT FROM new_rows) THEN RETURN NULL; END IF;
  this_revision := keyfall.current_revision();
  FOR written IN
    SELECT namespace, count(*) AS changes,
      sum(octet_length(key) + pg_column_size(pattern) + octet_length(value::text)) AS bytes,
      min(keyfall.entry_problem(key, pattern, change_set, value, expires_at)) AS problem,
      bool_or(pattern <> '{}' OR pattern_hash <> keyfall.hash_pattern('{}')) AS has_patterns,
      (SELECT ignore_case_by_domain FROM keyfall.namespaces WHERE name = namespace) AS domains
    FROM new_rows GROUP BY namespace
  LOOP
    IF written.domains IS NULL THEN PERFORM keyfall.refuse(keyfall.no_such_namespace(written.namespace)); END IF;
    IF written.problem IS NULL AND written.has_patterns THEN
      SELECT min(CASE
        WHEN NOT has_own_hash THEN 'pattern_hash is not the hash of the pattern. Leave that column out.'
        WHEN slot.key IS NULL THEN NULL
        WHEN written.domains ? slot.key THEN keyfall.domain_value_problem(slot.key, slot.value, (written.domains -> slot.key)::boolean)
        ELSE format('%s is not a domain of %s.', keyfall.show(slot.key), written.namespace)
      END) INTO written.problem
      FROM (
        SELECT pattern, pattern_hash = keyfall.hash_pattern(pattern) AS has_own_hash FROM new_rows
        WHERE namespace = written.namespace GROUP BY pattern, pattern_hash
      ) AS patterns LEFT JOIN jsonb_each(pattern) AS slot ON true;
    END IF;
    IF written.problem IS NOT NULL THEN PERFORM keyfall.refuse(written.problem); END IF;
    CONTINUE WHEN keyfall.is_restoring();
    IF TG_OP = 'UPDATE' THEN
      SELECT coalesce(sum(octet_length(value::text)), 0) INTO replaced_bytes FROM old_rows WHERE namespace = written.namespace;
    END IF;
    done := keyfall.record_revision(written.namespace, written.changes, written.bytes, written.bytes + replaced_bytes);
  END LOOP;
  IF keyfall.is_restoring() THEN RETURN NULL; END IF;

  IF TG_OP = 'INSERT' THEN
    INSERT INTO keyfall.changes (revision, namespace, key, pattern, change_set, new_value, new_expires_at, based_on)
    SELECT this_revision, namespace, key, pattern, change_set, value, expires_at, based_on FROM new_rows;
    RETURN NULL;
  END IF;

  -- An update that moves a row to another key or pattern is a delete and a create.
  WITH logged AS (
    INSERT INTO keyfall.changes (
      revision, namespace, key, pattern, change_set, old_value, new_value, old_expires_at, new_expires_at, based_on, old_revision, old_based_on
    )
    SELECT this_revision, namespace, key, coalesce(n.pattern, o.pattern), change_set, o.value, n.value, o.expires_at, n.expires_at,
      n.based_on, o.revision, o.based_on
    FROM old_rows o FULL JOIN new_rows n USING (namespace, key, pattern_hash, change_set)
    RETURNING namespace, key, pattern, change_set, new_value IS NULL AS is_delete
  )
  SELECT count(keyfall.record_revision(namespace, changes, bytes, bytes)), sum(checked) INTO written FROM (
    SELECT namespace, count(*) AS changes, sum(octet_length(key) + pg_column_size(pattern)) AS bytes,
      count(keyfall.refuse_if_refilled(namespace, key, keyfall.hash_pattern(pattern), change_set)) AS checked
    FROM logged WHERE is_delete GROUP BY namespace
  ) AS moved;
  RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION keyfall.log_deleted_entries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF keyfall.is_restoring() OR keyfall.is_replicating() THEN RETURN NULL; END IF;
  IF keyfall.has_logged() THEN PERFORM keyfall.refuse_if_refilled(namespace, key, pattern_hash, change_set) FROM old_rows; END IF;
  INSERT INTO keyfall.changes (revision, namespace, key, pattern, change_set, old_value, old_expires_at, old_revision, old_based_on)
  SELECT keyfall.current_revision(), namespace, key, pattern, change_set, value, expires_at, revision, based_on FROM old_rows;
  PERFORM keyfall.record_revision(namespace, count(*), sum(address_bytes), sum(address_bytes + octet_length(value::text)))
  FROM (SELECT *, octet_length(key) + pg_column_size(pattern) AS address_bytes FROM old_rows) AS sized GROUP BY namespace;
  RETURN NULL;
END $$;

-- TRUNCATE shows a trigger no rows, so they are deleted the ordinary way first.
CREATE OR REPLACE FUNCTION keyfall.delete_before_truncate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('DELETE FROM keyfall.%I', TG_TABLE_NAME);
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER before_write BEFORE INSERT OR UPDATE OR DELETE ON keyfall.entries EXECUTE FUNCTION keyfall.before_write();
-- The defaults stamp an ordinary insert that brings its hash, which spares an import one call for each row.
-- log_written_entries checks that hash, once for each pattern.
CREATE OR REPLACE TRIGGER stamp_insert BEFORE INSERT ON keyfall.entries FOR EACH ROW
WHEN (
  NEW.pattern_hash IS NULL OR NEW.change_set <> '' OR NEW.based_on IS NOT NULL
  OR NEW.revision IS DISTINCT FROM nullif(current_setting('keyfall.revision', true), '')::bigint
  OR NEW.revision_id IS DISTINCT FROM nullif(current_setting('keyfall.revision_id', true), '')::bigint
) EXECUTE FUNCTION keyfall.stamp_entry();
CREATE OR REPLACE TRIGGER stamp_update BEFORE UPDATE ON keyfall.entries FOR EACH ROW EXECUTE FUNCTION keyfall.stamp_entry();
CREATE OR REPLACE TRIGGER log_insert AFTER INSERT ON keyfall.entries REFERENCING NEW TABLE AS new_rows
EXECUTE FUNCTION keyfall.log_written_entries();
CREATE OR REPLACE TRIGGER log_update AFTER UPDATE ON keyfall.entries REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
EXECUTE FUNCTION keyfall.log_written_entries();
CREATE OR REPLACE TRIGGER log_delete AFTER DELETE ON keyfall.entries REFERENCING OLD TABLE AS old_rows
EXECUTE FUNCTION keyfall.log_deleted_entries();
CREATE OR REPLACE TRIGGER log_truncate BEFORE TRUNCATE ON keyfall.entries EXECUTE FUNCTION keyfall.delete_before_truncate();

-- Also under session_replication_role = replica, which bulk loaders set.
ALTER TABLE keyfall.entries
  ENABLE ALWAYS TRIGGER before_write, ENABLE ALWAYS TRIGGER stamp_insert, ENABLE ALWAYS TRIGGER stamp_update,
  ENABLE ALWAYS TRIGGER log_insert, ENABLE ALWAYS TRIGGER log_update, ENABLE ALWAYS TRIGGER log_delete,
  ENABLE ALWAYS TRIGGER log_truncate;
