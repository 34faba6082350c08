-- What agents call to write. Functions keep their plans for a connection's life, while a table may
-- grow from nothing to millions of rows, so the entry point rules out sequential scans.
-- change-log.sql explains `done`.

-- Whether something that a plan read is no longer as the plan took it to be. A read is an entry, a whole key, a whole
-- change set or { glob }. It is void if it has changed since a revision. It is also void if it expires between the times
-- that the agent planned by and the time here, since the two then disagree on whether it exists.
DROP FUNCTION IF EXISTS keyfall.reads_changed(text, bigint, jsonb);
CREATE OR REPLACE FUNCTION keyfall.reads_changed(target text, since bigint, reads jsonb, clock jsonb DEFAULT NULL) RETURNS boolean
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  moment CONSTANT timestamptz := clock_timestamp();
  earliest CONSTANT timestamptz := least(moment, keyfall.from_ms((clock -> 'from')::bigint));
  latest CONSTANT timestamptz := greatest(moment, keyfall.from_ms((clock -> 'to')::bigint));
  globs CONSTANT jsonb := jsonb_path_query_array(reads, '$[*].glob');
BEGIN
  RETURN (
    WITH recent AS MATERIALIZED (
      SELECT namespace, key, pattern, change_set FROM keyfall.changes WHERE revision > since
      UNION ALL SELECT namespace, key, pattern, change_set FROM keyfall.entries WHERE expires_at > earliest AND expires_at <= latest
    )
    SELECT EXISTS (
      SELECT shape FROM recent, LATERAL (VALUES
        (jsonb_strip_nulls(jsonb_build_object('key', key, 'slots', pattern, 'changeSet', nullif(change_set, '')))),
        (jsonb_build_object('key', key)),
        (jsonb_build_object('changeSet', change_set))
      ) AS shapes (shape) WHERE namespace = target
      INTERSECT SELECT jsonb_array_elements(reads)
    ) OR EXISTS (
      SELECT FROM jsonb_to_recordset(globs) AS glob (text text, "isPrefix" boolean), recent
      WHERE namespace = target AND (key = glob.text OR glob."isPrefix" AND starts_with(key, glob.text))
    )
  );
END $$;

CREATE OR REPLACE FUNCTION keyfall.plan_holds(target text, write jsonb, since bigint) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF (SELECT revision FROM keyfall.namespaces WHERE name = target) IS DISTINCT FROM (write -> 'namespaceRevision')::bigint THEN RETURN false; END IF;
  -- A refusal that is final stands whatever has changed since, so only the clock is checked.
  IF write ? 'isFinal' THEN since := NULL; END IF;
  IF (write ? 'reads' OR write ? 'upload') AND since < (SELECT min(revision) FROM keyfall.revisions) THEN RETURN false; END IF;
  IF write ? 'reads' AND keyfall.reads_changed(target, since, write -> 'reads', write -> 'clock') THEN RETURN false; END IF;
  IF NOT write ? 'upload' THEN RETURN true; END IF;
  RETURN NOT EXISTS (
    SELECT FROM keyfall.uploads
    WHERE id = (write #>> '{upload,id}')::uuid AND CASE WHEN reads IS NOT NULL THEN keyfall.reads_changed(target, since, reads, write -> 'clock') END
  );
END $$;

-- Commits writes in order, each as a revision of its own. Each was planned at its `since`, on the way to the agent's
-- position `base`. It stops before the first whose plan no longer holds, and returns an outcome for each of the others, with the head.
CREATE OR REPLACE FUNCTION keyfall.commit_writes(store uuid, base bigint, base_id bigint, lock_timeout_ms integer, writes jsonb)
RETURNS json LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  write jsonb;
  target text;
  obstacle json;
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
      EXIT WHEN NOT keyfall.plan_holds(target, write, coalesce((write -> 'since')::bigint, base));
      done := keyfall.open_revision();
      done := set_config('keyfall.actor', write ->> 'actor', true);
      done := set_config('keyfall.message', coalesce(write ->> 'message', ''), true);
      obstacle := CASE WHEN write ? 'publish'
        THEN keyfall.publishing_obstacle(target, write #>> '{publish,name}', (write #> '{publish,force}')::boolean) END;
      IF obstacle IS NULL AND NOT write ? 'refusal' THEN done := keyfall.apply_write(target, write); END IF;
      INSERT INTO keyfall.requests AS r
      SELECT (write ->> 'requestId')::uuid, keyfall.from_ms((write -> 'deadline')::bigint), json_build_object(
        'revision', h.revision,
        'refusal', write -> 'refusal',
        'obstacle', obstacle,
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
