-- The oldest schema that an agent must know in order to work with this one.
ALTER TABLE keyfall.migrations ADD needs_version integer;
UPDATE keyfall.migrations SET needs_version = version;
ALTER TABLE keyfall.migrations ALTER needs_version SET NOT NULL;

-- Whether the node was written with a token, and so is closed to callers without one.
ALTER TABLE keyfall.nodes ADD needs_token boolean NOT NULL DEFAULT false;

ALTER TABLE keyfall.watches
  -- Whether it also hears of every node below its path.
  ADD covers_below boolean NOT NULL DEFAULT false,
  -- Its endpoint answered 410, and gets nothing more until the watch is added again.
  ADD is_gone boolean NOT NULL DEFAULT false,
  -- No delivery begins before this, as the endpoint asked with Retry-After.
  ADD retry_at timestamptz;

-- A trailing slash is no part of a name, but schema 1 stored names with one. These find both spellings.
CREATE INDEX watches_by_name ON keyfall.watches (rtrim(path, '/'));
CREATE INDEX labels_in_order ON keyfall.labels (kind, rtrim(name, '/'), path);
