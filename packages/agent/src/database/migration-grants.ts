import type { Session } from './database.ts';

/**
 * `GRANT … ON ALL TABLES` covers only the tables of its day, so a new table would lock running agents out.
 * Returns the script that gives each role, on every table, the rights that it now has on all of them.
 */
export async function readCommonGrants(session: Session): Promise<string> {
  const rows = await session.query<[string]>(
    `WITH tables AS (
       SELECT oid, relacl, relowner FROM pg_class WHERE relnamespace = 'keyfall'::regnamespace AND relkind = 'r'
     )
     SELECT format('GRANT %s ON ALL TABLES IN SCHEMA keyfall TO %s;', privilege_type,
       CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
     FROM tables, aclexplode(coalesce(relacl, acldefault('r', relowner)))
     GROUP BY grantee, privilege_type HAVING count(DISTINCT oid) = (SELECT count(*) FROM tables)`,
  );
  return rows.join('\n');
}
