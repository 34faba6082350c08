-- Removing what has had its time. Any agent may call these.

-- Callers take turns at the lock, so each entry is deleted once.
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

-- Brings the count of the history up to the head. Only where that is past a limit is all of it counted again,
-- which also corrects the count if somebody has removed history by hand.
CREATE OR REPLACE FUNCTION keyfall.count_history() RETURNS keyfall.retention LANGUAGE plpgsql AS $$
DECLARE
  held keyfall.retention;
  newest CONSTANT bigint := (SELECT revision FROM keyfall.head);
BEGIN
  SELECT * INTO held FROM keyfall.retention;
  SELECT held.counted_changes + coalesce(sum(change_count), 0), held.counted_bytes + coalesce(sum(history_bytes), 0)
  INTO held.counted_changes, held.counted_bytes FROM keyfall.revisions WHERE revision > held.counted_revision AND revision <= newest;
  IF held.counted_changes > held.changes OR held.counted_bytes > held.bytes THEN
    SELECT sum(change_count), sum(history_bytes) INTO held.counted_changes, held.counted_bytes FROM keyfall.revisions WHERE revision <= newest;
  END IF;
  UPDATE keyfall.retention SET (counted_revision, counted_changes, counted_bytes) = (newest, held.counted_changes, held.counted_bytes)
  WHERE (counted_revision, counted_changes, counted_bytes) <> (newest, held.counted_changes, held.counted_bytes);
  RETURN held;
END $$;

-- Drops the oldest history past any limit, a bounded amount at a time, and says whether more is due.
CREATE OR REPLACE FUNCTION keyfall.prune() RETURNS boolean LANGUAGE plpgsql SET jit = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  held keyfall.retention;
  keep_from bigint;
  last_due bigint;
  dropped_revisions bigint;
BEGIN
  PERFORM set_config('lock_timeout', '1000', true);
  IF NOT pg_try_advisory_xact_lock(hashtext('keyfall.prune')) THEN RETURN false; END IF;
  DELETE FROM keyfall.requests WHERE deadline < now() - interval '1 minute';
  DELETE FROM keyfall.uploads WHERE uploaded_at < now() - interval '1 day';
  held := keyfall.count_history();

  -- The newest revision that is due stays, without its changes, as the point that history reaches back to.
  SELECT max(revision) FILTER (WHERE is_due AND earlier_changes < 200000 AND earlier_bytes < 2 ^ 30), max(revision) FILTER (WHERE is_due)
  INTO keep_from, last_due
  FROM (
    SELECT *, written_at < now() - make_interval(days => held.days)
      OR held.counted_changes - earlier_changes > held.changes OR held.counted_bytes - earlier_bytes > held.bytes AS is_due
    FROM (
      SELECT revision, written_at,
        sum(change_count) OVER in_order - change_count AS earlier_changes, sum(history_bytes) OVER in_order - history_bytes AS earlier_bytes
      FROM (
        SELECT * FROM keyfall.revisions WHERE revision < (SELECT counted_revision FROM keyfall.retention) ORDER BY revision LIMIT 50000
      ) AS oldest
      WINDOW in_order AS (ORDER BY revision)
    ) AS summed
  ) AS judged;
  IF keep_from IS NULL THEN RETURN false; END IF;
  UPDATE keyfall.retention SET (counted_changes, counted_bytes) = (
    SELECT counted_changes - sum(change_count), counted_bytes - sum(history_bytes) FROM keyfall.revisions WHERE revision <= keep_from
  );
  DELETE FROM keyfall.revisions WHERE revision < keep_from;
  GET DIAGNOSTICS dropped_revisions = ROW_COUNT;
  DELETE FROM keyfall.changes WHERE revision <= keep_from;
  DELETE FROM keyfall.setting_changes WHERE revision = keep_from;
  UPDATE keyfall.revisions SET change_count = 0, byte_count = 0, history_bytes = 0 WHERE revision = keep_from AND change_count + history_bytes > 0;
  RETURN last_due > keep_from OR dropped_revisions >= 49999;
END $$;
