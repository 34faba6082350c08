-- What people call from psql, or inside their own transactions. Both return the store's revision.

CREATE OR REPLACE FUNCTION keyfall.set(
  namespace text, key text, value json, pattern text DEFAULT '*', change_set text DEFAULT '', ttl_seconds float8 DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  expiry timestamptz;
BEGIN
  IF key IS NULL OR value IS NULL OR change_set IS NULL THEN
    PERFORM keyfall.refuse('The key, the value and the change set must not be NULL. For a JSON null, give ''null''.');
  END IF;
  IF ttl_seconds NOT BETWEEN 1 AND 3153600000 THEN
    PERFORM keyfall.refuse('ttl_seconds must be from 1 to 3153600000.');
  END IF;
  expiry := clock_timestamp() + make_interval(secs => ttl_seconds);
  -- Without its white space the value is spelt as an SDK would, so that equal values compare equal.
  IF (ascii(value::text) <> 34 OR right(value::text, 1) <> '"') AND octet_length(value::text) <= 4 * 1048576 THEN
    value := regexp_replace(value::text, E'("(?:[^"\\\\]|\\\\.)*")|[ \\t\\r\\n]+', E'\\1', 'g');
  END IF;
  PERFORM keyfall.refuse(problem) FROM keyfall.entry_problem(key, '{}', change_set, value, expiry) AS problem WHERE problem IS NOT NULL;

  -- The pattern is read under the lock, so that it cannot cross with a new domain.
  PERFORM keyfall.lock_for_writing();
  INSERT INTO keyfall.entries (namespace, key, pattern, change_set, value, expires_at)
  VALUES (namespace, key, keyfall.parse_pattern(namespace, pattern), change_set, value, expiry)
  ON CONFLICT ON CONSTRAINT entries_pkey DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at;
  RETURN (SELECT revision FROM keyfall.head WHERE singleton);
END $$;

CREATE OR REPLACE FUNCTION keyfall.delete(namespace text, key text, pattern text DEFAULT '*', change_set text DEFAULT '')
RETURNS bigint LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  hash bytea;
BEGIN
  IF key IS NULL OR change_set IS NULL THEN PERFORM keyfall.refuse('The key and the change set must not be NULL.'); END IF;
  PERFORM keyfall.lock_for_writing();
  hash := keyfall.hash_pattern(keyfall.parse_pattern(namespace, pattern));
  DELETE FROM keyfall.entries e
  WHERE e.namespace = namespace AND e.key = key AND e.pattern_hash = hash AND e.change_set = change_set;
  RETURN (SELECT revision FROM keyfall.head WHERE singleton);
END $$;
