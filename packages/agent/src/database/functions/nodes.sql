-- Ephemeral nodes, configurations, their watchers, and tokens. None of it passes through the change
-- log or takes its lock, so no history or snapshot shows a node, and no import holds one up.
--
-- Locks are taken in this order: nodes, their count, the advisory lock on the set of watches, a token, and
-- the rows of watches by id.
--
-- A trailing slash is no part of a name, but schema 1 stored names with one. Such a node keeps its path until
-- it is deleted, since another may have the same path without the slash. Labels and watches compare without it.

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
  IF keyfall.is_standby() OR NOT EXISTS (SELECT FROM keyfall.head WHERE singleton AND store_id = store) THEN
    RAISE EXCEPTION USING ERRCODE = 'KF005', MESSAGE = 'The database is a standby or a logical subscriber, or holds another store.';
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

-- Returns no version and no data if the node is closed to the caller. Agents of schema 1 do not say who is calling.
DROP FUNCTION IF EXISTS keyfall.read_node(uuid, text);
CREATE OR REPLACE FUNCTION keyfall.read_node(
  store uuid, node_path text, has_token boolean DEFAULT NULL, OUT id uuid, OUT version uuid, OUT hex text, OUT format text
) LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$
DECLARE
  node keyfall.nodes;
BEGIN
  PERFORM keyfall.check_current(store);
  SELECT * INTO node FROM keyfall.nodes WHERE path = node_path AND coalesce(expires_at > clock_timestamp(), true);
  id := node.id;
  IF node.needs_token AND NOT has_token THEN RETURN; END IF;
  version := node.version;
  hex := encode(node.data, 'hex');
  format := node.format;
END $$;

-- Stores a node or, without data, deletes it. A condition is a list of versions, in which '*' is any.
-- The action is create, update or delete; or else missing, closed, conflict or full.
-- Agents of schema 1 do not say who is calling, and their writes neither open nor close a node.
DROP FUNCTION IF EXISTS keyfall.write_node(uuid, text, bytea, text, float8, jsonb, jsonb, bigint);
CREATE OR REPLACE FUNCTION keyfall.write_node(
  store uuid, node_path text, new_data bytea, new_format text, ttl_seconds float8, if_match jsonb, if_none_match jsonb, max_nodes bigint,
  has_token boolean DEFAULT NULL, must_exist boolean DEFAULT false, OUT action text, OUT id uuid, OUT version uuid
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

  -- Before the conditions, which would otherwise tell a caller whether it had guessed the version.
  IF node.needs_token AND NOT has_token THEN
    action := 'closed';
    RETURN;
  ELSIF must_exist AND node.id IS NULL THEN
    action := 'missing';
  ELSIF (if_match IS NOT NULL AND (node.id IS NULL OR NOT if_match ?| ARRAY['*', node.version::text]))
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
    SET data = new_data, format = new_format, expires_at = expiry, version = CASE WHEN is_same THEN n.version ELSE gen_random_uuid() END,
      needs_token = coalesce(has_token, n.needs_token)
    WHERE path = node_path RETURNING * INTO node;
  ELSIF (SELECT nodes FROM keyfall.node_count WHERE singleton FOR UPDATE) >= max_nodes THEN
    action := 'full';
  ELSE
    action := 'create';
    INSERT INTO keyfall.nodes (path, data, format, expires_at, needs_token)
    VALUES (node_path, new_data, new_format, expiry, has_token IS true) RETURNING * INTO node;
  END IF;
  IF action IN ('create', 'update', 'delete') AND is_same IS NOT true THEN PERFORM keyfall.queue_node_event(action, node, false); END IF;
  id := node.id;
  version := node.version;
END $$;

CREATE OR REPLACE FUNCTION keyfall.delete_expired_nodes(store uuid) RETURNS integer LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  moment timestamptz := clock_timestamp();
  node keyfall.nodes;
  expired keyfall.nodes[];
  batch integer;
BEGIN
  IF NOT EXISTS (SELECT FROM keyfall.nodes WHERE expires_at <= moment) THEN RETURN 0; END IF;
  PERFORM keyfall.begin_node_write(store);
  -- Each node may make an event for every watch above it, and writers wait until all are queued.
  SELECT 1000 / greatest(2, least(1000, count(*))) INTO batch FROM keyfall.watches WHERE covers_below;
  WITH deleted AS (
    DELETE FROM keyfall.nodes n
    WHERE path = ANY (ARRAY(SELECT path FROM keyfall.nodes WHERE expires_at <= moment LIMIT batch FOR UPDATE SKIP LOCKED)) RETURNING n
  ) SELECT coalesce(array_agg(n), '{}') INTO expired FROM deleted;
  -- All at once, since node after node would lock the watches out of order.
  PERFORM keyfall.hold_watches();
  PERFORM FROM keyfall.watches WHERE id = ANY (ARRAY(SELECT unnest(keyfall.watches_on(n.path)) FROM unnest(expired) AS n))
  ORDER BY id FOR NO KEY UPDATE;
  FOREACH node IN ARRAY expired LOOP
    PERFORM keyfall.queue_node_event('delete', node, true);
  END LOOP;
  RETURN cardinality(expired);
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
    DELETE FROM keyfall.labels WHERE path = node_path AND kind = label_kind AND names ?| ARRAY[name, rtrim(name, '/')];
  END IF;
  SELECT coalesce(json_agg(DISTINCT rtrim(name, '/') ORDER BY rtrim(name, '/')), '[]') INTO kept
  FROM keyfall.labels WHERE path = node_path AND kind = label_kind;
  IF json_array_length(kept) > 64 THEN
    RAISE EXCEPTION USING ERRCODE = 'KF004', MESSAGE = format('A node has at most 64 %ss. Remove some first.', label_kind);
  END IF;
  RETURN kept;
END $$;

-- A page of the living nodes at or below a path, after another path.
CREATE OR REPLACE FUNCTION keyfall.list_nodes(store uuid, scope text, after_path text, page_size integer)
RETURNS TABLE (path text, id uuid, format text) LANGUAGE plpgsql STABLE SET enable_sort = off SET jit = off AS $$
BEGIN
  PERFORM keyfall.check_current(store);
  -- '0' is the character after '/'.
  RETURN QUERY SELECT n.path, n.id, n.format FROM keyfall.nodes n
  WHERE n.path >= scope AND n.path > after_path AND n.path < scope || '0' AND starts_with(n.path || '/', scope || '/')
    AND coalesce(n.expires_at > clock_timestamp(), true)
  ORDER BY n.path LIMIT page_size;
END $$;

-- The same for the members of the tags or links up to `last_name`, by name and path.
CREATE OR REPLACE FUNCTION keyfall.list_labelled(
  store uuid, label_kind text, scope text, after_name text, after_path text, last_name text, page_size integer
) RETURNS TABLE (path text, id uuid, format text, label text) LANGUAGE plpgsql STABLE SET enable_sort = off SET jit = off AS $$
BEGIN
  PERFORM keyfall.check_current(store);
  RETURN QUERY SELECT DISTINCT ON (rtrim(l.name, '/'), l.path) l.path, n.id, n.format, rtrim(l.name, '/')
  FROM keyfall.labels l JOIN keyfall.nodes n ON n.path = l.path
  WHERE l.kind = label_kind AND (rtrim(l.name, '/'), l.path) > (after_name, after_path)
    AND rtrim(l.name, '/') <= coalesce(last_name, keyfall.last_key('')) AND starts_with(l.path || '/', scope || '/')
    AND coalesce(n.expires_at > clock_timestamp(), true)
  ORDER BY rtrim(l.name, '/'), l.path LIMIT page_size;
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
      -- A restore can bring back the watch of a revoked token.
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
