CREATE OR REPLACE FUNCTION keyfall.refuse_outdated_import() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION USING ERRCODE = 'KF003', MESSAGE = 'The namespace changed during the import, and nothing was written. Run it again.';
END $$;

-- An import is worked out from the store as it was at a position, which this requires to be in the log.
-- Takes { source, scope, since: { revision, revisionId }, pages, droppedPages, uploadId, parts }.
CREATE OR REPLACE FUNCTION keyfall.check_import_basis(target text, provenance jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  since CONSTANT bigint := provenance #> '{since,revision}';
BEGIN
  -- The lock keeps the log from being pruned under this.
  PERFORM FROM keyfall.revisions WHERE revision = since AND revision_id = (provenance #> '{since,revisionId}')::bigint FOR KEY SHARE;
  IF NOT FOUND OR (SELECT domains_revision FROM keyfall.namespaces WHERE name = target) > since
    OR ARRAY(SELECT id FROM keyfall.manifests WHERE namespace = target AND source = provenance ->> 'source' AND scope = provenance ->> 'scope' ORDER BY 1)
      <> ARRAY(SELECT jsonb_array_elements_text(provenance -> 'pages') COLLATE "C" ORDER BY 1)
  THEN
    PERFORM keyfall.refuse_outdated_import();
  END IF;
END $$;

-- Runs once the import's entries are in. It undoes them if they replaced a change that the import never saw.
CREATE OR REPLACE FUNCTION keyfall.record_import(target text, provenance jsonb) RETURNS void
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
  stored bigint;
BEGIN
  IF keyfall.has_overwritten(target, (provenance #> '{since,revision}')::bigint) THEN PERFORM keyfall.refuse_outdated_import(); END IF;

  DELETE FROM keyfall.manifests
  WHERE namespace = target AND source = provenance ->> 'source' AND scope = provenance ->> 'scope' AND provenance -> 'droppedPages' ? id;
  WITH staged AS (DELETE FROM keyfall.uploads WHERE id = (provenance ->> 'uploadId')::uuid RETURNING content)
  INSERT INTO keyfall.manifests
  SELECT target, provenance ->> 'source', provenance ->> 'scope', encode(sha256(convert_to(content, 'UTF8')), 'hex'), content FROM staged;
  GET DIAGNOSTICS stored = ROW_COUNT;
  IF stored <> (provenance -> 'parts')::bigint THEN
    PERFORM keyfall.refuse('The database lost part of the import before it was merged. Run it again.');
  END IF;
END $$;
