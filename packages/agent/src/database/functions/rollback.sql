-- Going back to an earlier revision, by way of the history since then.

-- The staged entries that have changed since a revision, and could not have been published then because their
-- live entry had changed. Where history does not say, as that of schema 1 does not, they count among these.
CREATE OR REPLACE FUNCTION keyfall.past_conflicts(target text, only_key text, to_revision bigint)
RETURNS TABLE (key text, pattern jsonb, change_set text) LANGUAGE sql STABLE
BEGIN ATOMIC
  WITH past AS MATERIALIZED (
    SELECT DISTINCT ON (c.key, c.pattern, c.change_set) c.key, c.pattern, c.change_set,
      c.old_value IS NOT NULL AS existed, c.old_revision, c.old_based_on
    FROM keyfall.changes c
    WHERE c.revision > to_revision AND c.namespace = target AND (only_key IS NULL OR c.key = only_key AND -c.revision < -to_revision)
    ORDER BY c.key, c.pattern, c.change_set, c.revision, c.sequence
  )
  SELECT staged.key, staged.pattern, staged.change_set
  FROM past staged LEFT JOIN past live ON (live.key, live.pattern, live.change_set) = (staged.key, staged.pattern, '')
  WHERE staged.change_set <> '' AND staged.existed AND (
    staged.old_revision IS NULL OR (live.existed AND live.old_revision IS NULL) OR staged.old_based_on IS DISTINCT FROM
      CASE WHEN live.key IS NULL THEN keyfall.live_revision(target, staged.key, keyfall.hash_pattern(staged.pattern)) ELSE live.old_revision END
  );
END;

-- The entries that differ from what they were at a revision, of one key or (with NULL) of all. A staged entry
-- also differs if a rebase has cleared its conflict.
CREATE OR REPLACE FUNCTION keyfall.changes_to_undo(target text, only_key text, to_revision bigint)
RETURNS TABLE (key text, pattern jsonb, change_set text, current_value json, past_value json, past_expires_at timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT past.key, past.pattern, past.change_set, e.value, past.value, past.expires_at
  FROM (
    SELECT DISTINCT ON (c.key, c.pattern, c.change_set) c.key, c.pattern, c.change_set,
      CASE WHEN coalesce(c.old_expires_at > now(), true) THEN c.old_value END AS value,
      CASE WHEN c.old_expires_at > now() THEN c.old_expires_at END AS expires_at
    FROM keyfall.changes c
    -- The bound is repeated in the form that the index by key holds.
    WHERE c.revision > to_revision AND c.namespace = target AND (only_key IS NULL OR c.key = only_key AND -c.revision < -to_revision)
    ORDER BY c.key, c.pattern, c.change_set, c.revision, c.sequence
  ) AS past
  FULL JOIN keyfall.past_conflicts(target, only_key, to_revision) AS conflicted
    ON (conflicted.key, conflicted.pattern, conflicted.change_set) = (past.key, past.pattern, past.change_set)
  LEFT JOIN LATERAL (
    SELECT value, expires_at, based_on, pattern_hash FROM keyfall.entries
    WHERE namespace = target AND key = past.key AND pattern_hash = keyfall.hash_pattern(past.pattern) AND change_set = past.change_set
    LIMIT 1
  ) AS e ON true
  WHERE (e.value::text, e.expires_at) IS DISTINCT FROM (past.value::text, past.expires_at)
    OR CASE WHEN conflicted.key IS NOT NULL AND e.value IS NOT NULL
      THEN e.based_on IS NOT DISTINCT FROM keyfall.live_revision(target, past.key, e.pattern_hash) END;
END;

-- The settings that differ from what they were at a revision. A domain that is gone has no parents to restore.
CREATE OR REPLACE FUNCTION keyfall.settings_to_undo(target text, to_revision bigint)
RETURNS TABLE (setting text, domain text, child text, current_value jsonb, past_value jsonb) LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT past.setting, past.domain, past.child, present.value, past.old_value
  FROM (
    SELECT DISTINCT ON (c.setting, c.domain, c.child) c.* FROM keyfall.setting_changes c
    WHERE c.revision > to_revision AND c.namespace = target ORDER BY c.setting, c.domain, c.child, c.revision, c.sequence
  ) AS past
  -- A full join is always made by hashing or sorting, whatever the planner guesses of the sizes.
  FULL JOIN (SELECT s.* FROM keyfall.namespaces n, keyfall.settings_in(n.domains, n.translations) s WHERE n.name = target) AS present
    ON (present.setting, present.domain, present.child) = (past.setting, past.domain, past.child)
  WHERE (past.revision IS NULL OR present.value IS NOT DISTINCT FROM past.old_value) IS false
    AND coalesce(past.domain, '') = ANY (ARRAY(SELECT jsonb_object_keys(ignore_case_by_domain) FROM keyfall.namespaces WHERE name = target) || ''::text);
END;

CREATE OR REPLACE FUNCTION keyfall.undo_settings(target text, to_revision bigint) RETURNS void LANGUAGE sql
BEGIN ATOMIC
  WITH undone AS (SELECT domain, jsonb_object_agg(CASE domain WHEN '' THEN setting ELSE child END, past_value) AS members
    FROM keyfall.settings_to_undo(target, to_revision) GROUP BY domain)
  UPDATE keyfall.namespaces n SET
    domains = coalesce((
      SELECT jsonb_agg(CASE WHEN members IS NULL THEN d
        ELSE d || jsonb_build_object('parents', jsonb_strip_nulls(coalesce(d -> 'parents', '{}') || members)) END ORDER BY place)
      FROM jsonb_array_elements(n.domains) WITH ORDINALITY AS each (d, place) LEFT JOIN undone ON domain = d ->> 'name'
    ), '[]'),
    translations = nullif(jsonb_strip_nulls(coalesce(n.translations, '{}') || coalesce((SELECT members FROM undone WHERE domain = ''), '{}')), '{}')
  WHERE n.name = target AND EXISTS (SELECT FROM undone);
END;

CREATE OR REPLACE FUNCTION keyfall.apply_rollback(target text, only_key text, to_revision bigint) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  -- No live entry ever has this revision, so an entry that is based on it stays in conflict.
  lost_basis CONSTANT bigint := 2 ^ 47;
  part jsonb;
BEGIN
  -- The lock keeps the log from being pruned under this.
  PERFORM FROM keyfall.revisions WHERE revision = to_revision FOR KEY SHARE;
  IF NOT FOUND THEN PERFORM keyfall.refuse(format('History no longer reaches back to revision %s.', to_revision)); END IF;
  IF only_key IS NULL THEN PERFORM keyfall.undo_settings(target, to_revision); END IF;
  -- A restored live entry has a new revision, so a staged one that was up to date is based on that.
  FOR part IN
    SELECT jsonb_agg(change) FROM (
      SELECT jsonb_strip_nulls(jsonb_build_object(
          'key', key, 'slots', pattern, 'changeSet', nullif(change_set, ''), 'json', past_value::text, 'expiresAt', keyfall.to_ms(past_expires_at),
          'rebase', nullif(change_set <> '', false), 'basedOn', CASE WHEN was_in_conflict THEN lost_basis END
        )) AS change,
        sum(octet_length(key) + coalesce(octet_length(past_value::text), 0) + 200) OVER (ORDER BY change_set ROWS UNBOUNDED PRECEDING) AS bytes
      FROM (SELECT *, true AS is_undone FROM keyfall.changes_to_undo(target, only_key, to_revision)) AS undone
      FULL JOIN (SELECT *, true AS was_in_conflict FROM keyfall.past_conflicts(target, only_key, to_revision)) AS conflicts USING (key, pattern, change_set)
      WHERE coalesce(is_undone, false)
    ) AS sized GROUP BY bytes / 2000000 ORDER BY bytes / 2000000
  LOOP
    PERFORM keyfall.apply_changes(target, part);
  END LOOP;
END $$;
