-- What dumps and restores call. The agent names the tables, in store/dump-tables.ts.

-- Reads a cursor of lines by size, which FETCH cannot: a megabyte row may follow a million tiny ones.
CREATE OR REPLACE FUNCTION keyfall.fetch_lines(source refcursor, max_bytes integer, OUT line_count integer, OUT lines text)
LANGUAGE plpgsql AS $$
DECLARE
  line text;
  page text[] := '{}';
  bytes bigint := 0;
BEGIN
  WHILE bytes < max_bytes LOOP
    FETCH source INTO line;
    EXIT WHEN NOT FOUND;
    page := page || line;
    bytes := bytes + octet_length(line);
  END LOOP;
  line_count := cardinality(page);
  lines := array_to_string(page, E'\n');
END $$;

-- Takes [[column, type]], and each row as a list of those columns. The rows keep their order.
CREATE OR REPLACE FUNCTION keyfall.insert_rows(target text, columns jsonb, rows jsonb) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE (
    SELECT format(
      'INSERT INTO keyfall.%I (%s) SELECT %s FROM jsonb_array_elements($1) AS r', target,
      string_agg(quote_ident(c ->> 0), ', ' ORDER BY place),
      string_agg(CASE c ->> 1
        WHEN 'text[]' THEN format('ARRAY(SELECT jsonb_array_elements_text(r -> %s))', place - 1)
        WHEN 'jsonb' THEN format('nullif(r -> %s, ''null'')', place - 1)
        ELSE format('(r ->> %s)::%s', place - 1, (c ->> 1)::regtype)
      END, ', ' ORDER BY place)
    ) FROM jsonb_array_elements(columns) WITH ORDINALITY AS each (c, place)
  ) USING rows;
END $$;

-- Takes the dump's watches, the hashes of its tokens, and the last sequence number of each watch from before the restore.
CREATE OR REPLACE FUNCTION keyfall.resume_watches(restored uuid[], token_hashes jsonb, old_sequences jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE keyfall.watches w SET
    -- A token that has been revoked since must not come back through another that gets its name.
    token_name = coalesce((SELECT name FROM keyfall.tokens WHERE name = w.token_name AND token_hashes ? hash), ''),
    queued = greatest(queued, (old_sequences ->> id::text)::bigint),
    delivered = greatest(queued, (old_sequences ->> id::text)::bigint)
  WHERE id = ANY (restored);
  -- A watch on keys finds its gap in the change log.
  WITH told AS (
    UPDATE keyfall.watches SET queued = queued + 1 WHERE id = ANY (restored) AND NOT starts_with(path, '/namespaces/') RETURNING *
  )
  INSERT INTO keyfall.deliveries (watch_id, sequence, event) SELECT id, queued, keyfall.gap_event(path) FROM told;
  PERFORM pg_notify('keyfall_watches', id::text) FROM unnest(restored) AS id;
END $$;

-- Replaces the store with the uploaded parts, and returns the new head.
-- Takes { storeId, uploadId, parts, tables: [{ name, columns, rows, isKept? }], revision, replacing, actor, message, lockTimeoutMs }.
CREATE OR REPLACE FUNCTION keyfall.restore(request jsonb) RETURNS bigint LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  tables jsonb := request -> 'tables';
  is_filled boolean;
  old_ids jsonb;
  old_sequences jsonb;
  dumped_tokens jsonb := '[]';
  dumped_watches jsonb := '[]';
  unexpected text;
  part jsonb;
BEGIN
  PERFORM set_config('lock_timeout', request ->> 'lockTimeoutMs', true);
  -- Pruning that judged the old history must not delete from the new.
  PERFORM pg_advisory_xact_lock(hashtext('keyfall.prune'));
  PERFORM keyfall.lock_for_writing();
  IF NOT EXISTS (SELECT FROM keyfall.head WHERE store_id = (request ->> 'storeId')::uuid) THEN
    PERFORM keyfall.refuse('The database now holds another store. Check which one the agent uses, and restore again.');
  END IF;
  SELECT jsonb_object_agg(name, id), min(name) FILTER (WHERE NOT request -> 'replacing' ? name) INTO old_ids, unexpected
  FROM keyfall.namespaces;
  IF unexpected IS NOT NULL THEN
    PERFORM keyfall.refuse(format(
      'The namespace %s was created meanwhile, and would be removed too. Restore again if it may go.', keyfall.show(unexpected)
    ));
  END IF;

  -- Namespaces are stamped with this revision as they go in, so no plan or reader from before it fits them.
  PERFORM set_config('keyfall.revision', greatest(keyfall.current_revision(), (request -> 'revision')::bigint + 1)::text, true),
    set_config('keyfall.restoring', 'on', true),
    set_config('keyfall.actor', request ->> 'actor', true), set_config('keyfall.message', request ->> 'message', true);
  SELECT jsonb_object_agg(id, queued) INTO old_sequences FROM keyfall.watches;
  FOR place IN REVERSE jsonb_array_length(tables) - 1 .. 0 LOOP
    EXECUTE format('SELECT EXISTS (SELECT FROM keyfall.%I)', tables -> place ->> 'name') INTO is_filled;
    IF is_filled AND tables -> place ? 'isKept' THEN
      tables := tables - place;
    ELSE
      EXECUTE format('DELETE FROM keyfall.%I WHERE %s', tables -> place ->> 'name', tables -> place ->> 'rows');
    END IF;
  END LOOP;

  BEGIN
    FOR wanted IN 1 .. (request -> 'parts')::integer LOOP
      part := NULL;
      DELETE FROM keyfall.uploads u WHERE u.id = (request ->> 'uploadId')::uuid AND u.part = wanted RETURNING u.content::jsonb INTO part;
      EXIT WHEN NOT FOUND;
      -- Services are bound to a namespace's id, so one whose name stays keeps the id that it has here.
      IF part ->> 'table' = 'namespaces' THEN
        SELECT jsonb_set(part, '{rows}', jsonb_agg(jsonb_set(r, '{1}', coalesce(old_ids -> (r ->> 0), r -> 1)))) INTO part
        FROM jsonb_array_elements(part -> 'rows') AS r;
      ELSIF part ->> 'table' = 'tokens' THEN
        dumped_tokens := dumped_tokens || jsonb_path_query_array(part, '$.rows[*][1]');
      ELSIF part ->> 'table' = 'watches' THEN
        dumped_watches := dumped_watches || jsonb_path_query_array(part, '$.rows[*][0]');
      END IF;
      PERFORM keyfall.insert_rows(t ->> 'name', t -> 'columns', part -> 'rows')
      FROM jsonb_array_elements(tables) AS t WHERE t -> 'name' = part -> 'table';
    END LOOP;
  EXCEPTION WHEN data_exception OR integrity_constraint_violation OR SQLSTATE 'KF001' THEN
    RAISE EXCEPTION USING ERRCODE = 'KF002', MESSAGE = format(
      'A row%s cannot be stored. %s',
      ' in lines ' || (part ->> 'firstLine') || ' to ' || (part -> 'firstLine')::bigint + jsonb_array_length(part -> 'rows') - 1,
      -- The messages of class 22 quote stored values.
      CASE WHEN SQLSTATE LIKE '22%' THEN 'A column is malformed (SQLSTATE ' || SQLSTATE || ').' ELSE rtrim(SQLERRM, '.') || '.' END
    );
  END;
  IF part IS NULL AND (request -> 'parts')::integer > 0 THEN
    PERFORM keyfall.refuse('The database lost part of the dump before it was merged. Restore again.');
  END IF;
  INSERT INTO keyfall.retention DEFAULT VALUES ON CONFLICT DO NOTHING;
  PERFORM keyfall.resume_watches(ARRAY(SELECT jsonb_array_elements_text(dumped_watches)::uuid), dumped_tokens, old_sequences);

  -- The history is the dump's, and ends in the dump's state. So this revision has no change to undo.
  PERFORM keyfall.record_revision('', 0, keyfall.restore_byte_count(), 0);
  UPDATE keyfall.revisions
  SET namespaces = ARRAY(SELECT name FROM keyfall.namespaces UNION SELECT jsonb_object_keys(old_ids) ORDER BY 1)
  WHERE revision = keyfall.current_revision();
  UPDATE keyfall.head SET catalog_revision = revision WHERE singleton;
  PERFORM set_config('keyfall.restoring', '', true);
  RETURN keyfall.current_revision();
END $$;
