-- What follows a position, from one snapshot and in one round trip: the head, the namespaces if any
-- changed, and a page of revisions. A revision too large for a page comes without its changes; see read_changes.
-- schemaVersion is the oldest schema that an agent must know in order to work with this one.
-- After one large revision Postgres would plan anew at every call, which costs more than the read.
CREATE OR REPLACE FUNCTION keyfall.read_feed(after bigint, after_id bigint, until bigint, only_namespace text)
RETURNS json LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  max_changes CONSTANT integer := 10000;
  max_bytes CONSTANT integer := 8 * 1048576;
  head record;
  each_revision record;
  is_wanted boolean;
  is_large boolean;
  page json[] := '{}';
  page_changes bigint := 0;
  page_bytes bigint := 0;
  changes json;
  catalog json;
BEGIN
  SELECT h.*, (SELECT max(needs_version) FROM keyfall.migrations) AS schema_version,
    EXISTS (SELECT FROM keyfall.revisions WHERE revision = after AND revision_id = after_id) AS is_known
  INTO head FROM keyfall.head h WHERE singleton;
  IF NOT FOUND THEN RETURN NULL; END IF;

  IF head.is_known AND head.revision > after THEN
    FOR each_revision IN SELECT * FROM keyfall.revisions WHERE revision > after AND revision <= until ORDER BY revision LIMIT 1000 LOOP
      is_wanted := coalesce(only_namespace = ANY (each_revision.namespaces), true);
      is_large := is_wanted AND (each_revision.change_count > max_changes OR each_revision.byte_count > max_bytes);
      changes := NULL;
      IF is_wanted AND NOT is_large THEN
        page_changes := page_changes + each_revision.change_count;
        page_bytes := page_bytes + each_revision.byte_count;
        EXIT WHEN page_changes > max_changes OR page_bytes > max_bytes;
        SELECT json_agg(json_build_array(namespace, key, pattern, change_set, new_value::text, keyfall.to_ms(new_expires_at), based_on) ORDER BY sequence)
        INTO changes FROM keyfall.changes WHERE revision = each_revision.revision AND coalesce(namespace = only_namespace, true);
      END IF;
      page := page || json_build_object(
        'revision', each_revision.revision, 'revisionId', each_revision.revision_id, 'changes', changes,
        'tooLargeFor', CASE WHEN is_large THEN each_revision.namespaces END
      );
    END LOOP;
  END IF;

  IF only_namespace IS NULL AND (NOT head.is_known OR head.catalog_revision > after) THEN
    SELECT coalesce(json_agg(json_build_object(
      'name', name, 'id', id, 'schemas', schemas, 'revision', revision, 'domainsRevision', domains_revision
    )), '[]') INTO catalog FROM keyfall.namespaces;
  END IF;

  RETURN json_build_object(
    'storeId', head.store_id, 'schemaVersion', head.schema_version,
    'head', json_build_object('revision', head.revision, 'revisionId', head.revision_id),
    'now', keyfall.to_ms(date_trunc('milliseconds', clock_timestamp())), 'isStandby', keyfall.is_standby(),
    'canWrite', has_table_privilege('keyfall.head', 'UPDATE') AND current_setting('transaction_read_only') = 'off',
    'isKnown', head.is_known, 'catalog', catalog, 'revisions', page
  );
END $$;

-- A page of one namespace's changes in a large revision, as { changes, next }. Pass next as after_sequence until it is null.
-- NULL if the log does not have them: the revision was pruned, is of another history, or is a restore, which logs none.
CREATE OR REPLACE FUNCTION keyfall.read_changes(wanted bigint, wanted_id bigint, only_namespace text, after_sequence bigint)
RETURNS text LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off AS $$
DECLARE
  -- Rows of other namespaces count too, so that no call takes long.
  max_rows CONSTANT integer := 5000;
  -- Counted as JSON, in which a value full of quotes has twice its size.
  max_bytes CONSTANT integer := 1048576;
  change record;
  item text;
  page text[] := '{}';
  page_rows integer := 0;
  page_bytes integer := 0;
  next_after bigint;
BEGIN
  PERFORM FROM keyfall.revisions WHERE revision = wanted AND revision_id = wanted_id AND change_count > 0 AND byte_count < keyfall.restore_byte_count();
  IF NOT FOUND THEN RETURN NULL; END IF;
  FOR change IN
    SELECT sequence, namespace, key, pattern, change_set, new_value, new_expires_at, based_on
    FROM keyfall.changes WHERE revision = wanted AND sequence > after_sequence ORDER BY sequence
  LOOP
    IF change.namespace = only_namespace THEN
      item := json_build_array(
        change.namespace, change.key, change.pattern, change.change_set, change.new_value::text, keyfall.to_ms(change.new_expires_at), change.based_on
      )::text;
      page := array_append(page, item);
      page_bytes := page_bytes + octet_length(item);
    END IF;
    page_rows := page_rows + 1;
    IF page_rows = max_rows OR page_bytes >= max_bytes THEN
      next_after := change.sequence;
      EXIT;
    END IF;
  END LOOP;
  RETURN format('{"changes":[%s],"next":%s}', array_to_string(page, ','), coalesce(next_after::text, 'null'));
END $$;
