-- The rules that plain SQL must obey, so that every stored row can be compiled and found again.

CREATE OR REPLACE FUNCTION keyfall.show(name text) RETURNS text LANGUAGE sql STABLE
RETURN to_json(CASE WHEN length(name) > 80 THEN left(name, 80) || '…' ELSE name END)::text;

-- JavaScript's toLowerCase(), which lower() is not. It is NULL for the two letters that have no one-to-one mapping.
CREATE OR REPLACE FUNCTION keyfall.fold_case(value text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
  WHEN octet_length(value) = length(value) THEN lower(value COLLATE "C") COLLATE "default"
  WHEN value !~ '[İΣ]' THEN translate(value, '@capitals@', '@small_letters@')
END;

CREATE OR REPLACE FUNCTION keyfall.domain_value_problem(domain_name text, value jsonb, ignore_case boolean) RETURNS text
LANGUAGE sql STABLE
RETURN 'The value of the domain ' || domain_name || CASE
  WHEN jsonb_typeof(value) <> 'string' OR value = '""' THEN ' must be a non-empty string.'
  WHEN value = '"*"' THEN ' cannot be "*". To cover every value, leave the domain out.'
  WHEN octet_length(value #>> '{}') > 256 THEN ' is longer than the limit of 256 bytes. Shorten it.'
  WHEN ignore_case AND keyfall.fold_case(value #>> '{}') IS DISTINCT FROM value #>> '{}'
    THEN ' must be written in lower case, because the domain ignores case.'
END;

CREATE OR REPLACE FUNCTION keyfall.json_problem(value json) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
  outside_strings text := regexp_replace(replace(replace(value::text, E'\\\\', ''), E'\\"', ''), '"[^"]*"', '', 'g');
  brackets text := regexp_replace(outside_strings, '[^][{}]+', '', 'g');
BEGIN
  IF length(brackets) > 128 AND EXISTS (
    SELECT FROM (
      SELECT sum(CASE WHEN bracket IN ('[', '{') THEN 1 ELSE -1 END) OVER (ORDER BY place) AS depth
      FROM string_to_table(brackets, NULL) WITH ORDINALITY AS each (bracket, place)
    ) AS depths WHERE depth > 64
  ) THEN
    RETURN 'is nested more than 64 deep. Flatten it.';
  END IF;
  IF EXISTS (
    SELECT FROM regexp_matches(outside_strings, '[0-9.]+[eE][+-]?[0-9]+|[0-9.]{200}[0-9.]*', 'g') AS number
    WHERE CASE WHEN number[1] ~ '[eE][+]?0*[1-9][0-9]{3}' THEN true WHEN number[1] ~ '[eE]-0*[1-9][0-9]{3}' THEN false
      ELSE number[1]::numeric > 1.7976931348623157e308 END
  ) THEN
    RETURN 'holds a number too large for JavaScript. Store it as a string.';
  END IF;
  RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION keyfall.entry_problem(key text, pattern jsonb, change_set text, value json, expires_at timestamptz)
RETURNS text LANGUAGE sql STABLE
RETURN CASE
  WHEN octet_length(key) NOT BETWEEN 1 AND 2048 THEN 'A key must be 1 to 2,048 bytes long.'
  WHEN octet_length(change_set) > 256 THEN 'A change set''s name must be at most 256 bytes long.'
  WHEN jsonb_typeof(pattern) <> 'object' THEN 'A stored pattern is an object such as {"language": "de"}.'
  WHEN expires_at NOT BETWEEN '1971-01-01Z' AND '9999-01-01Z' THEN 'expires_at must be between the years 1971 and 9999. Use NULL for never.'
  WHEN octet_length(value::text) > 1048576
    THEN 'The value of ' || keyfall.show(key) || ' is larger than the limit of 1 MiB. Split it over several keys.'
  -- A string, or a short value without an exponent, needs no closer look.
  WHEN ascii(value::text) = 34 OR (octet_length(value::text) <= 128 AND value::text !~ '[0-9][eE]') THEN NULL
  ELSE 'The value of ' || keyfall.show(key) || ' ' || keyfall.json_problem(value)
END;

CREATE OR REPLACE FUNCTION keyfall.no_such_namespace(name text) RETURNS text LANGUAGE sql STABLE
RETURN 'There is no namespace ' || coalesce(keyfall.show(name), 'NULL') || '. Create it with: keyfall namespace create';

-- Text such as de|*|google, as the object that keyfall.entries stores.
CREATE OR REPLACE FUNCTION keyfall.parse_pattern(namespace text, pattern text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
  domains jsonb := (SELECT n.domains FROM keyfall.namespaces n WHERE n.name = parse_pattern.namespace);
  slots text[];
  value text;
  parsed jsonb := '{}';
BEGIN
  IF domains IS NULL THEN PERFORM keyfall.refuse(keyfall.no_such_namespace(namespace)); END IF;
  IF coalesce(pattern, '') = '' THEN
    PERFORM keyfall.refuse('The pattern is empty or NULL. Give text such as ''de|DE'', or ''*'' if you mean everyone''s default.');
  END IF;
  IF pattern = '*' THEN RETURN parsed; END IF;
  IF octet_length(pattern) > 16 * 513 THEN PERFORM keyfall.refuse('The pattern is too long. A value in it is at most 256 bytes.'); END IF;
  IF pattern !~ E'^([^\\\\]|\\\\[|\\\\])*$' THEN
    PERFORM keyfall.refuse('The pattern ' || keyfall.show(pattern) || E' has a stray backslash. Write \\\\ for a backslash and \\| for a bar.');
  END IF;

  slots := ARRAY(SELECT slot[1] FROM regexp_matches(pattern || '|', E'((?:[^|\\\\]|\\\\.)*)\\|', 'g') AS slot);
  IF slots[cardinality(slots)] = '' AND slots[cardinality(slots) - 1] <> '*' THEN slots := trim_array(slots, 1); END IF;
  IF cardinality(slots) > jsonb_array_length(domains) THEN
    PERFORM keyfall.refuse(format(E'The pattern %s has too many slots: %s for the domains %s. Write \\| for a bar inside a value.',
      keyfall.show(pattern), cardinality(slots), jsonb_path_query_array(domains, '$[*].name')));
  END IF;
  FOR place IN 1 .. cardinality(slots) LOOP
    CONTINUE WHEN slots[place] = '*';
    IF slots[place] = '' THEN
      PERFORM keyfall.refuse(format('The pattern %s has an empty slot for %s. Write a value there, or * for any.',
        keyfall.show(pattern), domains -> (place - 1) ->> 'name'));
    END IF;
    value := regexp_replace(slots[place], E'\\\\(.)', E'\\1', 'g');
    IF (domains -> (place - 1) -> 'ignoreCase')::boolean THEN value := keyfall.fold_case(value); END IF;
    IF value IS NULL THEN
      PERFORM keyfall.refuse('SQL cannot fold the case of İ or Σ as JavaScript does. Write the value in lower case.');
    END IF;
    parsed := parsed || jsonb_build_object(domains -> (place - 1) ->> 'name', value);
  END LOOP;
  RETURN parsed;
END $$;

CREATE OR REPLACE FUNCTION keyfall.domains_problem(domains jsonb) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
  each_domain jsonb;
  parents jsonb;
  problem text;
  levels integer := 0;
BEGIN
  IF jsonb_typeof(domains) <> 'array' OR jsonb_array_length(domains) > 16 THEN
    RETURN 'domains must be a list of at most 16 objects such as {"name": "language", "ignoreCase": true}.';
  END IF;
  IF (SELECT count(DISTINCT d ->> 'name') FROM jsonb_array_elements(domains) d) <> jsonb_array_length(domains) THEN
    RETURN 'Each domain must be an object with a name of its own, such as {"name": "language"}.';
  END IF;
  FOR each_domain IN SELECT jsonb_array_elements(domains) LOOP
    parents := coalesce(each_domain -> 'parents', '{}');
    IF each_domain - '{name,ignoreCase,parents}'::text[] <> '{}'
      OR jsonb_typeof(each_domain -> 'name') <> 'string'
      OR jsonb_typeof(each_domain -> 'ignoreCase') <> 'boolean'
      OR jsonb_typeof(parents) <> 'object'
      OR each_domain ->> 'name' COLLATE "C" !~ '^[A-Za-z_][A-Za-z0-9_.-]{0,62}$'
      OR each_domain ->> 'name' IN ('__proto__', 'getDomainValue', 'getActiveChangeSets')
    THEN
      RETURN 'A domain has a name of letters, digits, "_", "-" and ".", and may have a boolean ignoreCase and an object of parents.';
    END IF;
    SELECT min(keyfall.domain_value_problem(each_domain ->> 'name', side, (each_domain -> 'ignoreCase')::boolean)) INTO problem
    FROM jsonb_each(parents) pair, LATERAL (VALUES (to_jsonb(pair.key)), (pair.value)) AS sides (side);
    IF problem IS NOT NULL THEN RETURN problem; END IF;
    levels := levels + (
      WITH RECURSIVE climb (value, level) AS (
        SELECT key, 1 FROM jsonb_object_keys(parents) AS key
        UNION SELECT parents ->> value, level + 1 FROM climb WHERE parents ? value AND level <= 255
      ) SELECT coalesce(max(level), 1) FROM climb
    );
  END LOOP;
  RETURN CASE WHEN levels > 255 THEN 'The parents form a cycle, or the domains and their generations number over 255.' END;
END $$;

CREATE OR REPLACE FUNCTION keyfall.are_schemas(schemas jsonb) RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RETURN (
    SELECT coalesce(bool_and(octet_length(key) BETWEEN 1 AND 2049 AND jsonb_typeof(value) = 'string' AND (value #>> '{}')::json IS NOT NULL), true)
    FROM jsonb_each(schemas)
  );
EXCEPTION WHEN data_exception THEN
  RETURN false;
END $$;

CREATE OR REPLACE FUNCTION keyfall.are_translations(translations jsonb) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN translations IS NULL OR coalesce(
  jsonb_typeof(translations) = 'object'
  AND translations - '{sourceLanguage,locales,syntaxes,pluralForms}'::text[] = '{}'
  AND jsonb_typeof(coalesce(translations -> 'locales', '[]')) = 'array'
  AND NOT jsonb_build_array(translations -> 'sourceLanguage') || coalesce(translations -> 'locales', '[]')
    @? 'strict $[*] ? (@.type() != "string" || !(@ like_regex "^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}|-[0-9]{3})?$"))'
  AND NOT translations @? 'strict $.syntaxes.* ? (@.type() != "string" || !(@ like_regex "^(icu|i18next|gettext|rails|java|plain)$"))'
  AND NOT coalesce(translations -> 'pluralForms', '{}') @? 'strict $.*.* ? (@.type() != "string")',
  false
);
