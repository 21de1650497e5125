import { CoveyError } from "@covey/contracts";
import type { ClientBase } from "pg";

/** Each takes the quoted schema from one version to the next. One that was released never changes. */
export const MIGRATIONS: readonly ((schema: string) => string)[] = [
  (schema) => `
    -- Any role may listen and notify on a channel whose name it knows, so the names derive from this secret.
    CREATE TABLE ${schema}.channels (secret uuid NOT NULL);
    INSERT INTO ${schema}.channels VALUES (gen_random_uuid());

    CREATE TABLE ${schema}.sessions (
      number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
      id text COLLATE "C" NOT NULL UNIQUE,
      cwd text NOT NULL,
      title text NOT NULL DEFAULT '',
      metadata text,
      labels text[] NOT NULL, -- a hash of each pair in metadata, for filters
      created_at double precision NOT NULL,
      updated_at double precision NOT NULL,
      entries bigint NOT NULL DEFAULT 0,
      holder bigint, -- the key of an advisory lock that the holding process keeps
      lease uuid, -- checked on each write
      unfinished boolean NOT NULL
    );
    CREATE INDEX ON ${schema}.sessions (updated_at, number);
    CREATE INDEX ON ${schema}.sessions USING hash (cwd);
    CREATE INDEX ON ${schema}.sessions USING gin (labels);
    CREATE INDEX ON ${schema}.sessions (number) WHERE unfinished;

    CREATE TABLE ${schema}.entries (
      session bigint NOT NULL REFERENCES ${schema}.sessions ON DELETE CASCADE,
      place bigint NOT NULL, -- counts from 1 in the order of commits, with no gaps
      agent text COLLATE "C" NOT NULL,
      seq integer NOT NULL,
      key text NOT NULL,
      key_hash bytea NOT NULL, -- a key may be longer than an index allows
      at double precision NOT NULL,
      entry text NOT NULL, -- jsonb would refuse a NUL or a lone surrogate, and reorder keys
      PRIMARY KEY (session, place),
      UNIQUE (session, agent, seq),
      UNIQUE (session, agent, key_hash)
    );

    CREATE TABLE ${schema}.prompts (
      session bigint NOT NULL REFERENCES ${schema}.sessions ON DELETE CASCADE,
      hash text NOT NULL,
      prompt text NOT NULL,
      PRIMARY KEY (session, hash)
    );

    -- One statement for a whole commit: a client that freezes can then hold no row's lock.
    CREATE FUNCTION ${schema}.append(
      _session bigint, _lease uuid,
      _agents text[], _seqs integer[], _keys text[], _ats double precision[], _entries text[],
      _hashes text[], _prompts text[]
    ) RETURNS boolean LANGUAGE plpgsql AS $$
    DECLARE
      _count bigint;
      _new record;
    BEGIN
      SELECT entries INTO _count FROM ${schema}.sessions WHERE number = _session AND lease = _lease FOR UPDATE;
      IF NOT FOUND THEN RETURN false; END IF;
      INSERT INTO ${schema}.prompts SELECT _session, * FROM unnest(_hashes, _prompts) ON CONFLICT DO NOTHING;
      FOR _new IN SELECT * FROM unnest(_agents, _seqs, _keys, _ats, _entries) AS _(agent, seq, key, at, entry) LOOP
        INSERT INTO ${schema}.entries
        VALUES (_session, _count + 1, _new.agent, _new.seq, _new.key, sha256(textsend(_new.key)), _new.at, _new.entry)
        ON CONFLICT (session, agent, key_hash) DO NOTHING;
        IF FOUND THEN _count := _count + 1; END IF;
      END LOOP;
      UPDATE ${schema}.sessions
      SET entries = _count, updated_at = greatest(updated_at, (SELECT max(at) FROM unnest(_ats) AS at))
      WHERE number = _session;
      RETURN true;
    END $$;`,
  (schema) => `
    CREATE TABLE ${schema}.snapshots (
      session bigint NOT NULL REFERENCES ${schema}.sessions ON DELETE CASCADE,
      agent text COLLATE "C" NOT NULL,
      seq integer NOT NULL,
      snapshot text NOT NULL,
      PRIMARY KEY (session, agent)
    );

    -- A role that was given the tables so far must be able to go on. A snapshot is replaced where an entry is added.
    DO $$
    DECLARE _grant record;
    BEGIN
      FOR _grant IN
        SELECT grantee, privilege_type FROM pg_class, aclexplode(relacl)
        WHERE oid = '${schema}.entries'::regclass AND privilege_type IN ('SELECT', 'INSERT')
      LOOP
        EXECUTE format(
          'GRANT %s ON ${schema}.snapshots TO %s',
          CASE _grant.privilege_type WHEN 'INSERT' THEN 'INSERT, UPDATE' ELSE 'SELECT' END,
          CASE _grant.grantee WHEN 0 THEN 'PUBLIC' ELSE _grant.grantee::regrole::text END
        );
      END LOOP;
    END $$;`,
];

/** Brings a schema up to date, whole or not at all. One that is up to date needs no right to create anything. */
export async function migrate(client: ClientBase, schema: string, migrations = MIGRATIONS): Promise<void> {
  if ((await versionOf(client, schema, migrations.length)) === migrations.length) return;
  try {
    // Replicas that start together take turns, and each sees what the one before it did.
    await client.query("BEGIN ISOLATION LEVEL READ COMMITTED");
    await client.query("SELECT pg_advisory_xact_lock(1, hashtext($1))", [`covey ${schema}`]);
    const version = await versionOf(client, schema, migrations.length);
    if (version === 0) await prepareSchema(client, schema);
    for (const [index, migration] of [...migrations.entries()].slice(version)) {
      await client.query(migration(schema));
      await client.query(`INSERT INTO ${schema}.migrations (version) VALUES ($1)`, [index + 1]);
    }
    await client.query("COMMIT");
  } catch (error) {
    await client.query("ROLLBACK").catch(() => {});
    throw error;
  }
}

async function prepareSchema(client: ClientBase, schema: string): Promise<void> {
  const { rows } = await client.query<{ exists: boolean; encoding: string; version: number }>(
    `SELECT to_regnamespace($1) IS NOT NULL AS exists, current_setting('server_encoding') AS encoding,
            current_setting('server_version_num')::integer AS version`,
    [schema],
  );
  const { exists, encoding = "", version = 0 } = rows[0] ?? {};
  if (version < 140_000) throw new CoveyError("The session store needs PostgreSQL 14 or later.", { code: "store" });
  if (!["UTF8", "SQL_ASCII"].includes(encoding)) {
    const message = `The database's encoding is ${encoding}, which cannot hold all text. Use one made with ENCODING 'UTF8'.`;
    throw new CoveyError(message, { code: "store" });
  }
  // Even IF NOT EXISTS needs the right to create schemas, which the owner of one often lacks.
  if (!exists) await client.query(`CREATE SCHEMA ${schema}`);
  await client.query(
    `CREATE TABLE ${schema}.migrations (version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())`,
  );
}

async function versionOf(client: ClientBase, schema: string, latest: number): Promise<number> {
  // Not `to_regclass`, whose cache lasts for a transaction. Another program's table may be called `migrations` too.
  const found = await client.query(
    "SELECT 1 FROM pg_tables WHERE format('\"%s\"', schemaname) = $1 AND tablename = 'channels'",
    [schema],
  );
  if (found.rowCount === 0) return 0;
  const { rows } = await client.query<{ version: number }>(`SELECT max(version) AS version FROM ${schema}.migrations`);
  const version = rows[0]?.version ?? 0;
  if (version <= latest) return version;
  throw new CoveyError(
    `The schema ${schema} is at version ${version}, from a newer Covey, and this one knows up to ${latest}. Update Covey.`,
    { code: "store" },
  );
}
