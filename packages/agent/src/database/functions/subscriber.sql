-- "keyfall migrate" leaves a first row in a few tables, which a subscription's copy of them would collide with.

CREATE OR REPLACE FUNCTION keyfall.make_way_for_copy() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  is_used boolean := false;
BEGIN
  IF NOT keyfall.is_replicating() THEN RETURN NULL; END IF;
  IF TG_TABLE_NAME IN ('head', 'revisions') THEN
    EXECUTE format('SELECT EXISTS (SELECT FROM keyfall.%I WHERE revision > 0)', TG_TABLE_NAME) INTO is_used;
  END IF;
  IF is_used THEN
    PERFORM keyfall.refuse('This database holds a Keyfall store of its own, so it cannot subscribe to another. Drop the subscription and the schema keyfall, run "keyfall migrate", and subscribe again.');
  END IF;
  EXECUTE format('DELETE FROM keyfall.%I', TG_TABLE_NAME);
  RETURN NULL;
END $$;

-- A subscription fires the triggers of statements only for its first copy of a table.
DO $$
DECLARE
  seeded text;
BEGIN
  FOREACH seeded IN ARRAY ARRAY['head', 'revisions', 'retention', 'node_count', 'migrations'] LOOP
    EXECUTE format('CREATE OR REPLACE TRIGGER make_way BEFORE INSERT ON keyfall.%I EXECUTE FUNCTION keyfall.make_way_for_copy()', seeded);
    EXECUTE format('ALTER TABLE keyfall.%I ENABLE REPLICA TRIGGER make_way', seeded);
  END LOOP;
END $$;
