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
