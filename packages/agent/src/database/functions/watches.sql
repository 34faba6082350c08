-- Watches, and the events that wait for their endpoints. nodes.sql gives the order of locks.

CREATE OR REPLACE FUNCTION keyfall.max_backlog() RETURNS integer LANGUAGE sql IMMUTABLE RETURN 10000;
-- A larger value is left out of its event, which keeps a backlog's bytes bounded too.
CREATE OR REPLACE FUNCTION keyfall.max_event_bytes() RETURNS integer LANGUAGE sql IMMUTABLE RETURN 8192;

CREATE OR REPLACE FUNCTION keyfall.gap_event(path text) RETURNS json LANGUAGE sql
RETURN json_build_object('action', 'gap', 'path', path, 'time', keyfall.to_ms(clock_timestamp()));

-- The oldest events give way. The gap in the sequence is what announces that.
CREATE OR REPLACE FUNCTION keyfall.after_queueing(watch uuid, last_sequence bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM keyfall.deliveries WHERE watch_id = watch AND sequence <= last_sequence - keyfall.max_backlog();
  PERFORM pg_notify('keyfall_watches', watch::text);
END $$;

-- The watches that hear of a node. It looks up the node's path and each one above it.
CREATE OR REPLACE FUNCTION keyfall.watches_on(node_path text) RETURNS uuid[] LANGUAGE plpgsql STABLE AS $$
DECLARE
  segment text;
  own text;
  paths text[];
BEGIN
  FOREACH segment IN ARRAY string_to_array(rtrim(node_path, '/'), '/') LOOP
    own := concat_ws('/', own, segment);
    paths := paths || own;
  END LOOP;
  RETURN ARRAY(SELECT id FROM keyfall.watches WHERE rtrim(path, '/') = ANY (paths) AND (covers_below OR rtrim(path, '/') = own));
END $$;

-- Keeps watches from being added until the transaction ends. A caller who adds a watch and then reads the node
-- would otherwise miss a write that had looked for watches already, but had not yet committed.
CREATE OR REPLACE FUNCTION keyfall.hold_watches() RETURNS void LANGUAGE sql
RETURN pg_advisory_xact_lock_shared(hashtext('keyfall.watches'));

-- The lock on a watch's row keeps its events in commit order.
CREATE OR REPLACE FUNCTION keyfall.queue_node_event(action text, node keyfall.nodes, has_expired boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  watch record;
  hearing uuid[];
BEGIN
  PERFORM keyfall.hold_watches();
  hearing := keyfall.watches_on(node.path);
  IF hearing = '{}' THEN RETURN; END IF;
  FOR watch IN SELECT id, queued + 1 AS sequence FROM keyfall.watches WHERE id = ANY (hearing) ORDER BY id FOR NO KEY UPDATE LOOP
    UPDATE keyfall.watches SET queued = watch.sequence WHERE id = watch.id;
    INSERT INTO keyfall.deliveries (watch_id, sequence, event) VALUES (watch.id, watch.sequence, json_strip_nulls(json_build_object(
      'action', action, 'path', node.path, 'time', keyfall.to_ms(clock_timestamp()), 'format', node.format,
      'expired', nullif(has_expired, false),
      'hex', CASE WHEN action <> 'delete' AND octet_length(node.data) <= keyfall.max_event_bytes() THEN encode(node.data, 'hex') END
    )));
    PERFORM keyfall.after_queueing(watch.id, watch.sequence);
  END LOOP;
END $$;

-- Returns the watch that exists already, if one is on the same nodes or keys and has this endpoint.
DROP FUNCTION IF EXISTS keyfall.add_watch(uuid, text, text, text, text);
CREATE OR REPLACE FUNCTION keyfall.add_watch(
  store uuid, watch_path text, watch_endpoint text, new_secret text, token text, token_hash text DEFAULT NULL, is_below boolean DEFAULT false,
  OUT id uuid, OUT secret text, OUT is_new boolean
) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM keyfall.begin_node_write(store), pg_advisory_xact_lock(hashtext('keyfall.watches'));
  -- Another agent may have revoked the token within the last second, and given its name to a new one.
  PERFORM FROM keyfall.tokens WHERE name = token AND hash = coalesce(token_hash, hash) FOR KEY SHARE;
  IF NOT FOUND THEN RAISE EXCEPTION USING ERRCODE = 'KF005', MESSAGE = 'The token has just been revoked.'; END IF;
  WITH renewed AS (
    UPDATE keyfall.watches w SET token_name = token, is_gone = false
    WHERE rtrim(path, '/') = rtrim(watch_path, '/') AND endpoint = watch_endpoint AND covers_below = is_below
      -- A key may end in a slash.
      AND (path = watch_path OR NOT starts_with(path, '/namespaces/'))
    RETURNING w.*
  ) SELECT r.id, r.secret INTO id, secret FROM renewed r ORDER BY r.path LIMIT 1;
  is_new := NOT FOUND;
  IF NOT is_new THEN RETURN; END IF;
  IF (SELECT count(*) FROM keyfall.watches) >= 1000 THEN
    RAISE EXCEPTION USING ERRCODE = 'KF004', MESSAGE = 'A store has at most 1,000 watches. Remove some first.';
  END IF;
  INSERT INTO keyfall.watches AS w (path, covers_below, endpoint, secret, token_name, revision, revision_id)
  SELECT watch_path, is_below, watch_endpoint, new_secret, token, revision, revision_id FROM keyfall.head
  RETURNING w.id, w.secret INTO id, secret;
END $$;

CREATE OR REPLACE FUNCTION keyfall.revoke_token(store uuid, token text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM keyfall.begin_node_write(store);
  DELETE FROM keyfall.tokens WHERE name = token;
  IF NOT FOUND THEN RETURN false; END IF;
  DELETE FROM keyfall.watches WHERE id = ANY (ARRAY(SELECT id FROM keyfall.watches WHERE token_name = token ORDER BY id FOR UPDATE));
  RETURN true;
END $$;

-- Renews an agent's leases, takes those that have run out on origins that it may call, and returns all that it holds.
CREATE OR REPLACE FUNCTION keyfall.claim_watches(store uuid, agent uuid, origins jsonb, lease interval) RETURNS json
LANGUAGE plpgsql SET lock_timeout = 200 AS $$
DECLARE
  due uuid[];
BEGIN
  PERFORM keyfall.check_current(store);
  due := ARRAY(
    SELECT id FROM keyfall.watches
    WHERE origins ? substring(endpoint FROM '^[a-z]+://[^/]+') AND NOT is_gone
      -- A restore can bring back the watch of a revoked token, which then names none.
      AND token_name IN (SELECT name FROM keyfall.tokens)
      AND CASE WHEN lease_owner = agent THEN lease_until < now() + lease * 0.75 ELSE coalesce(lease_until < now(), true) END
  );
  IF due <> '{}' THEN
    -- A watch on busy nodes is locked nearly all the time, so this takes its turn among the writers. It does not
    -- wait for a long transaction, such as a restore, which would cost the other watches their leases.
    BEGIN
      PERFORM FROM keyfall.watches WHERE id = ANY (due) ORDER BY id FOR NO KEY UPDATE;
    EXCEPTION WHEN lock_not_available THEN NULL;
    END;
    UPDATE keyfall.watches SET lease_owner = agent, lease_until = now() + lease WHERE id = ANY (ARRAY(
      SELECT id FROM keyfall.watches WHERE id = ANY (due) AND NOT is_gone AND (lease_owner = agent OR coalesce(lease_until < now(), true))
      FOR NO KEY UPDATE SKIP LOCKED
    ));
  END IF;
  RETURN (
    SELECT coalesce(json_agg(json_build_object(
      'id', id, 'path', path, 'endpoint', endpoint, 'secret', secret, 'revision', revision, 'revisionId', revision_id,
      'backlog', CASE WHEN retry_at > now() THEN 0 ELSE queued - delivered END,
      'leaseMs', keyfall.to_ms(lease_until) - keyfall.to_ms(clock_timestamp())
    )), '[]') FROM keyfall.watches WHERE lease_owner = agent AND lease_until > now()
  );
END $$;

-- Queues a namespace watch's events from the change log.
CREATE OR REPLACE FUNCTION keyfall.collect_changes(store uuid, watch_id uuid, target text, glob text, is_prefix boolean) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  watch keyfall.watches;
  head keyfall.head;
  last_sequence bigint;
BEGIN
  PERFORM keyfall.begin_node_write(store);
  SELECT * INTO watch FROM keyfall.watches WHERE id = watch_id FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN; END IF;
  SELECT * INTO head FROM keyfall.head WHERE singleton;
  -- The lock keeps the log from being pruned under this.
  PERFORM FROM keyfall.revisions WHERE revision = watch.revision AND revision_id = watch.revision_id FOR KEY SHARE;
  IF NOT FOUND OR EXISTS (
    -- A restore, which changes entries without logging them.
    SELECT FROM keyfall.revisions WHERE revision > watch.revision AND revision <= head.revision AND byte_count > 0 AND change_count = 0
  ) THEN
    last_sequence := watch.queued + 1;
    INSERT INTO keyfall.deliveries (watch_id, sequence, event)
    VALUES (watch.id, last_sequence, keyfall.gap_event(watch.path));
  ELSE
    WITH recent AS MATERIALIZED (
      SELECT ctid AS row, revision, sequence, namespace, key FROM keyfall.changes WHERE revision > watch.revision AND revision <= head.revision
    ), numbered AS (
      SELECT row, watch.queued + row_number() OVER (ORDER BY revision, sequence) AS number FROM recent
      WHERE namespace = target AND CASE WHEN is_prefix THEN starts_with(key, glob) ELSE key = glob END
      ORDER BY number DESC LIMIT keyfall.max_backlog()
    ), queued AS (
      INSERT INTO keyfall.deliveries (watch_id, sequence, event)
      SELECT watch.id, number, (
        SELECT json_strip_nulls(json_build_object(
          'action', CASE WHEN new_value IS NULL THEN 'delete' WHEN old_value IS NULL THEN 'create' ELSE 'update' END,
          'path', '/namespaces/' || target || '/' || key, 'time', (SELECT keyfall.to_ms(written_at) FROM keyfall.revisions r WHERE r.revision = c.revision),
          'namespace', target, 'key', key, 'pattern', pattern, 'changeSet', nullif(change_set, ''), 'revision', revision,
          'json', CASE WHEN octet_length(new_value::text) <= keyfall.max_event_bytes() THEN new_value::text END
        )) FROM keyfall.changes c WHERE c.ctid = row
      ) FROM numbered RETURNING sequence
    ) SELECT coalesce(max(sequence), watch.queued) INTO last_sequence FROM queued;
  END IF;
  UPDATE keyfall.watches SET queued = last_sequence, revision = head.revision, revision_id = head.revision_id WHERE id = watch.id;
  IF last_sequence > watch.queued THEN PERFORM keyfall.after_queueing(watch.id, last_sequence); END IF;
END $$;
