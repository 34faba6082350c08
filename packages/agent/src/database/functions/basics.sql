-- What all the other functions build on.

CREATE OR REPLACE FUNCTION keyfall.to_ms(moment timestamptz) RETURNS bigint LANGUAGE sql STABLE PARALLEL SAFE
RETURN round(date_part('epoch', moment) * 1000)::bigint;

CREATE OR REPLACE FUNCTION keyfall.from_ms(ms bigint) RETURNS timestamptz LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_timestamp(ms / 1000.0::float8);

-- Class KF marks errors whose message holds no stored value, and so may be shown and logged.
CREATE OR REPLACE FUNCTION keyfall.refuse(message text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION USING ERRCODE = 'KF001', MESSAGE = message;
END $$;

-- Whether this database gets the store from another by logical replication. Every write and every read of the feed asks,
-- and a function in plain SQL would be planned afresh each time.
CREATE OR REPLACE FUNCTION keyfall.is_subscriber() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = 'keyfall.head'::regclass);
END $$;

-- Whether this database only follows another, and so may be behind it.
CREATE OR REPLACE FUNCTION keyfall.is_standby() RETURNS boolean LANGUAGE sql STABLE
RETURN pg_is_in_recovery() OR keyfall.is_subscriber();

CREATE OR REPLACE FUNCTION keyfall.is_subscription_worker() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_stat_get_subscription(NULL) WHERE pid = pg_backend_pid());
END $$;

-- Rows that arrive by a subscription bring their own revisions and history, so the triggers leave them alone.
-- Bulk loaders set the same role, and their rows must be logged.
CREATE OR REPLACE FUNCTION keyfall.is_replicating() RETURNS boolean LANGUAGE sql STABLE
RETURN current_setting('session_replication_role') = 'replica' AND keyfall.is_subscription_worker();

-- The byte count that marks a revision as a restore. It is more than read_feed sends as a delta, so readers load
-- afresh. The count of changes cannot serve as the mark, since pruning adds it up.
CREATE OR REPLACE FUNCTION keyfall.restore_byte_count() RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN 1::bigint << 40;
