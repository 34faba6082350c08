-- Triggers that check a namespace's own row, and keep the history of its settings.

-- Whether the domains that there were still stand in their order.
CREATE OR REPLACE FUNCTION keyfall.keeps_order(old_domains jsonb, new_domains jsonb) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN jsonb_path_query_array(old_domains, '$[*].name') = jsonb_path_query_array(
  new_domains, '$[*].name ? (@ == $old[*])', jsonb_build_object('old', jsonb_path_query_array(old_domains, '$[*].name'))
);

CREATE OR REPLACE FUNCTION keyfall.stamp_namespace() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  problem text;
BEGIN
  IF keyfall.is_replicating() THEN RETURN NEW; END IF;
  IF NEW.domains IS DISTINCT FROM OLD.domains THEN problem := keyfall.domains_problem(NEW.domains); END IF;
  IF problem IS NOT NULL THEN PERFORM keyfall.refuse(problem); END IF;
  IF NOT keyfall.are_translations(NEW.translations) THEN
    PERFORM keyfall.refuse('translations is not in the form that "keyfall import" writes.');
  END IF;
  IF NOT keyfall.are_schemas(NEW.schemas) THEN
    PERFORM keyfall.refuse('schemas maps each glob to a JSON Schema in a string. Use: keyfall schema set');
  END IF;
  SELECT coalesce(jsonb_object_agg(d ->> 'name', coalesce(d -> 'ignoreCase', 'false')), '{}') INTO NEW.ignore_case_by_domain
  FROM jsonb_array_elements(NEW.domains) d;
  IF TG_OP = 'UPDATE' THEN
    IF (NEW.name, NEW.id) <> (OLD.name, OLD.id) OR NOT NEW.ignore_case_by_domain @> OLD.ignore_case_by_domain THEN
      PERFORM keyfall.refuse('A namespace keeps its name, its id, its domains and their ignoreCase. Only domains and parents can be added.');
    END IF;
    IF NOT keyfall.keeps_order(OLD.domains, NEW.domains) THEN
      PERFORM keyfall.refuse('A namespace keeps the order of its domains, which decides which value wins. For another order, make a new namespace.');
    END IF;
    IF (NEW.domains, NEW.schemas, NEW.translations) IS NOT DISTINCT FROM (OLD.domains, OLD.schemas, OLD.translations) THEN RETURN NULL; END IF;
  END IF;
  NEW.revision := keyfall.current_revision();
  NEW.domains_revision := CASE
    WHEN NEW.domains = OLD.domains AND NEW.translations IS NOT DISTINCT FROM OLD.translations THEN OLD.domains_revision
    ELSE NEW.revision
  END;
  RETURN NEW;
END $$;

-- A namespace's settings, in the form that keyfall.setting_changes gives them.
CREATE OR REPLACE FUNCTION keyfall.settings_in(domains jsonb, translations jsonb)
RETURNS TABLE (setting text, domain text, child text, value jsonb) LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
  SELECT 'parents', d.name, pair.key, pair.value FROM jsonb_to_recordset(domains) AS d (name text, parents jsonb), jsonb_each(d.parents) AS pair
  UNION ALL SELECT member.key, '', '', member.value FROM jsonb_each(translations) AS member;
END;

CREATE OR REPLACE FUNCTION keyfall.log_namespace() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  target CONSTANT text := coalesce(NEW.name, OLD.name);
  bytes bigint;
BEGIN
  IF keyfall.is_replicating() THEN RETURN NULL; END IF;
  IF TG_OP = 'DELETE' THEN DELETE FROM keyfall.entries WHERE namespace = OLD.name; END IF;
  IF keyfall.is_restoring() THEN RETURN NULL; END IF;
  PERFORM keyfall.record_revision(target, 0, 0, 0);
  UPDATE keyfall.head SET catalog_revision = revision WHERE singleton;
  IF NEW.domains_revision = OLD.domains_revision AND NEW.domains_revision <> NEW.revision THEN RETURN NULL; END IF;

  WITH logged AS (
    INSERT INTO keyfall.setting_changes (revision, namespace, setting, domain, child, old_value, new_value)
    SELECT keyfall.current_revision(), target, setting, domain, child, o.value, n.value
    FROM keyfall.settings_in(OLD.domains, OLD.translations) o FULL JOIN keyfall.settings_in(NEW.domains, NEW.translations) n USING (setting, domain, child)
    WHERE o.value IS DISTINCT FROM n.value ORDER BY setting DESC, domain DESC, child DESC
    RETURNING octet_length(concat(domain, child, old_value, new_value)) AS size
  ) SELECT sum(size) INTO bytes FROM logged;
  IF bytes > 0 THEN PERFORM keyfall.record_revision(target, 0, 0, bytes); END IF;
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER before_write BEFORE INSERT OR UPDATE OR DELETE ON keyfall.namespaces EXECUTE FUNCTION keyfall.before_write();
CREATE OR REPLACE TRIGGER stamp BEFORE INSERT OR UPDATE ON keyfall.namespaces FOR EACH ROW EXECUTE FUNCTION keyfall.stamp_namespace();
CREATE OR REPLACE TRIGGER log AFTER INSERT OR UPDATE OR DELETE ON keyfall.namespaces FOR EACH ROW EXECUTE FUNCTION keyfall.log_namespace();
CREATE OR REPLACE TRIGGER log_truncate BEFORE TRUNCATE ON keyfall.namespaces EXECUTE FUNCTION keyfall.delete_before_truncate();

-- Also under session_replication_role = replica, which bulk loaders set.
ALTER TABLE keyfall.namespaces
  ENABLE ALWAYS TRIGGER before_write, ENABLE ALWAYS TRIGGER stamp, ENABLE ALWAYS TRIGGER log,
  ENABLE ALWAYS TRIGGER log_truncate;
