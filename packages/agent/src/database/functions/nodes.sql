-- Ephemeral nodes, configurations, their watchers, and tokens. None of it passes through the change
-- log or takes its lock, so no history or snapshot shows a node, and no import holds one up.

CREATE OR REPLACE FUNCTION keyfall.count_nodes() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  counted bigint;
BEGIN
  IF TG_OP = 'TRUNCATE' THEN
    UPDATE keyfall.node_count SET nodes = 0;
    RETURN NULL;
  END IF;
  SELECT count(*) INTO counted FROM changed_rows;
  UPDATE keyfall.node_count SET nodes = nodes + CASE TG_OP WHEN 'INSERT' THEN counted ELSE -counted END WHERE counted > 0;
  RETURN NULL;
END $$;
CREATE OR REPLACE TRIGGER count_insert AFTER INSERT ON keyfall.nodes REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION keyfall.count_nodes();
CREATE OR REPLACE TRIGGER count_delete AFTER DELETE ON keyfall.nodes REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION keyfall.count_nodes();
CREATE OR REPLACE TRIGGER count_truncate AFTER TRUNCATE ON keyfall.nodes EXECUTE FUNCTION keyfall.count_nodes();

CREATE OR REPLACE FUNCTION keyfall.max_backlog() RETURNS integer LANGUAGE sql IMMUTABLE RETURN 10000;
-- A larger value is left out of its event, which keeps a backlog's bytes bounded too.
CREATE OR REPLACE FUNCTION keyfall.max_event_bytes() RETURNS integer LANGUAGE sql IMMUTABLE RETURN 8192;

-- A standby, or another store, would answer with data that is not current.
CREATE OR REPLACE FUNCTION keyfall.check_current(store uuid) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF pg_is_in_recovery() OR NOT EXISTS (SELECT FROM keyfall.head WHERE singleton AND store_id = store) THEN
    RAISE EXCEPTION USING ERRCODE = 'KF005', MESSAGE = 'The database is a standby, or holds another store.';
  END IF;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION keyfall.begin_node_write(store uuid) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('lock_timeout', '3000', true),
    CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END;
  RETURN keyfall.check_current(store);
END $$;

-- The oldest events give way. The gap in the sequence is what announces that.
CREATE OR REPLACE FUNCTION keyfall.after_queueing(watch uuid, last_sequence bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM keyfall.deliveries WHERE watch_id = watch AND sequence <= last_sequence - keyfall.max_backlog();
  PERFORM pg_notify('keyfall_watches', watch::text);
END $$;

-- The lock on a watch's row keeps its events in commit order.
CREATE OR REPLACE FUNCTION keyfall.queue_node_event(action text, node keyfall.nodes, has_expired boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  watch record;
BEGIN
  FOR watch IN SELECT id, queued + 1 AS sequence FROM keyfall.watches WHERE path = node.path ORDER BY id FOR NO KEY UPDATE LOOP
    UPDATE keyfall.watches SET queued = watch.sequence WHERE id = watch.id;
    INSERT INTO keyfall.deliveries (watch_id, sequence, event) VALUES (watch.id, watch.sequence, json_strip_nulls(json_build_object(
      'action', action, 'path', node.path, 'time', keyfall.to_ms(clock_timestamp()), 'format', node.format,
      'expired', nullif(has_expired, false),
      'hex', CASE WHEN action <> 'delete' AND octet_length(node.data) <= keyfall.max_event_bytes() THEN encode(node.data, 'hex') END
    )));
    PERFORM keyfall.after_queueing(watch.id, watch.sequence);
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION keyfall.read_node(store uuid, node_path text, OUT id uuid, OUT version uuid, OUT hex text, OUT format text)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM keyfall.check_current(store);
  SELECT n.id, n.version, encode(n.data, 'hex'), n.format INTO id, version, hex, format
  FROM keyfall.nodes n WHERE n.path = node_path AND coalesce(n.expires_at > clock_timestamp(), true);
END $$;

-- Stores a node or, without data, deletes it. A condition is a list of versions, in which '*' is any.
-- The action is create, update or delete; or else missing, conflict or full.
CREATE OR REPLACE FUNCTION keyfall.write_node(
  store uuid, node_path text, new_data bytea, new_format text, ttl_seconds float8, if_match jsonb, if_none_match jsonb, max_nodes bigint,
  OUT action text, OUT id uuid, OUT version uuid
) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  node keyfall.nodes;
  expiry timestamptz;
  is_same boolean;
BEGIN
  PERFORM keyfall.begin_node_write(store), pg_advisory_xact_lock(hashtext('keyfall.nodes'), hashtext(node_path));
  SELECT * INTO node FROM keyfall.nodes WHERE path = node_path FOR UPDATE;
  IF node.expires_at <= clock_timestamp() THEN
    DELETE FROM keyfall.nodes WHERE path = node_path;
    PERFORM keyfall.queue_node_event('delete', node, true);
    node := NULL;
  END IF;
  expiry := clock_timestamp() + make_interval(secs => ttl_seconds);

  IF (if_match IS NOT NULL AND (node.id IS NULL OR NOT if_match ?| ARRAY['*', node.version::text]))
    OR (node.id IS NOT NULL AND if_none_match ?| ARRAY['*', node.version::text])
  THEN
    action := 'conflict';
  ELSIF new_data IS NULL THEN
    DELETE FROM keyfall.nodes WHERE path = node_path;
    action := CASE WHEN FOUND THEN 'delete' ELSE 'missing' END;
  ELSIF node.id IS NOT NULL THEN
    action := 'update';
    -- A renewal is no change, to watchers or to somebody who holds the version.
    is_same := (node.data, node.format) IS NOT DISTINCT FROM (new_data, new_format);
    UPDATE keyfall.nodes n
    SET data = new_data, format = new_format, expires_at = expiry, version = CASE WHEN is_same THEN n.version ELSE gen_random_uuid() END
    WHERE path = node_path RETURNING * INTO node;
  ELSIF (SELECT nodes FROM keyfall.node_count WHERE singleton FOR UPDATE) >= max_nodes THEN
    action := 'full';
  ELSE
    action := 'create';
    INSERT INTO keyfall.nodes (path, data, format, expires_at) VALUES (node_path, new_data, new_format, expiry) RETURNING * INTO node;
  END IF;
  IF action IN ('create', 'update', 'delete') AND is_same IS NOT true THEN PERFORM keyfall.queue_node_event(action, node, false); END IF;
  id := node.id;
  version := node.version;
END $$;

CREATE OR REPLACE FUNCTION keyfall.delete_expired_nodes(store uuid) RETURNS integer LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  moment timestamptz := clock_timestamp();
  node keyfall.nodes;
  deleted integer := 0;
BEGIN
  IF NOT EXISTS (SELECT FROM keyfall.nodes WHERE expires_at <= moment) THEN RETURN 0; END IF;
  PERFORM keyfall.begin_node_write(store);
  FOR node IN
    DELETE FROM keyfall.nodes
    WHERE path = ANY (ARRAY(SELECT path FROM keyfall.nodes WHERE expires_at <= moment LIMIT 500 FOR UPDATE SKIP LOCKED)) RETURNING *
  LOOP
    PERFORM keyfall.queue_node_event('delete', node, true);
    deleted := deleted + 1;
  END LOOP;
  RETURN deleted;
END $$;

-- Adds or removes a node's tags or links, and returns those of that kind which it then has. NULL if there is no node.
CREATE OR REPLACE FUNCTION keyfall.label_node(store uuid, node_path text, label_kind text, names jsonb, is_adding boolean)
RETURNS json LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  kept json;
BEGIN
  PERFORM keyfall.begin_node_write(store);
  PERFORM FROM keyfall.nodes WHERE path = node_path AND coalesce(expires_at > clock_timestamp(), true) FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN NULL; END IF;
  IF is_adding THEN
    INSERT INTO keyfall.labels SELECT node_path, label_kind, jsonb_array_elements_text(names) ON CONFLICT DO NOTHING;
  ELSE
    DELETE FROM keyfall.labels WHERE path = node_path AND kind = label_kind AND names ? name;
  END IF;
  SELECT coalesce(json_agg(name ORDER BY name), '[]') INTO kept FROM keyfall.labels WHERE path = node_path AND kind = label_kind;
  IF json_array_length(kept) > 64 THEN
    RAISE EXCEPTION USING ERRCODE = 'KF004', MESSAGE = format('A node has at most 64 %ss. Remove some first.', label_kind);
  END IF;
  RETURN kept;
END $$;

-- Returns the watch that exists already, if one has this path and endpoint.
CREATE OR REPLACE FUNCTION keyfall.add_watch(
  store uuid, watch_path text, watch_endpoint text, new_secret text, token text, OUT id uuid, OUT secret text, OUT is_new boolean
) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM keyfall.begin_node_write(store), pg_advisory_xact_lock(hashtext('keyfall.watches'));
  -- Another agent may have revoked the token within the last second.
  PERFORM FROM keyfall.tokens WHERE name = token FOR KEY SHARE;
  IF NOT FOUND THEN RAISE EXCEPTION USING ERRCODE = 'KF005', MESSAGE = 'The token has just been revoked.'; END IF;
  UPDATE keyfall.watches w SET token_name = token WHERE path = watch_path AND endpoint = watch_endpoint RETURNING w.id, w.secret INTO id, secret;
  is_new := NOT FOUND;
  IF NOT is_new THEN RETURN; END IF;
  IF (SELECT count(*) FROM keyfall.watches) >= 1000 THEN
    RAISE EXCEPTION USING ERRCODE = 'KF004', MESSAGE = 'A store has at most 1,000 watches. Remove some first.';
  END IF;
  INSERT INTO keyfall.watches AS w (path, endpoint, secret, token_name, revision, revision_id)
  SELECT watch_path, watch_endpoint, new_secret, token, revision, revision_id FROM keyfall.head
  RETURNING w.id, w.secret INTO id, secret;
END $$;

CREATE OR REPLACE FUNCTION keyfall.revoke_token(store uuid, token text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  PERFORM keyfall.begin_node_write(store);
  DELETE FROM keyfall.tokens WHERE name = token;
  IF NOT FOUND THEN RETURN false; END IF;
  DELETE FROM keyfall.watches WHERE token_name = token;
  RETURN true;
END $$;

-- Renews an agent's leases, takes those that have run out on origins that it may call, and returns all that it holds.
CREATE OR REPLACE FUNCTION keyfall.claim_watches(store uuid, agent uuid, origins jsonb, lease interval) RETURNS json LANGUAGE plpgsql AS $$
BEGIN
  PERFORM keyfall.check_current(store);
  UPDATE keyfall.watches SET lease_owner = agent, lease_until = now() + lease WHERE id = ANY (ARRAY(
    SELECT id FROM keyfall.watches
    WHERE origins ? substring(endpoint FROM '^[a-z]+://[^/]+')
      -- A restore can bring back the watch of a revoked token.
      AND token_name IN (SELECT name FROM keyfall.tokens)
      AND CASE WHEN lease_owner = agent THEN lease_until < now() + lease * 0.75 ELSE coalesce(lease_until < now(), true) END
    FOR NO KEY UPDATE SKIP LOCKED
  ));
  RETURN (
    SELECT coalesce(json_agg(json_build_object(
      'id', id, 'path', path, 'endpoint', endpoint, 'secret', secret, 'backlog', queued - delivered, 'revision', revision,
      'revisionId', revision_id, 'leaseMs', keyfall.to_ms(lease_until) - keyfall.to_ms(clock_timestamp())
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
    VALUES (watch.id, last_sequence, json_build_object('action', 'gap', 'path', watch.path, 'time', keyfall.to_ms(clock_timestamp())));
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
