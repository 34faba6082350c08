-- Ephemeral nodes and configurations, with their tags and links. None of it passes through the change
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
