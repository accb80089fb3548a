import type { Db } from "@/lib/db/client";

// Turning foreign keys off would make Postgres plan every statement anew, so the undoing defers them.
const MARK = `DO $mark$
  DECLARE name regclass; key text;
  BEGIN
    CREATE SCHEMA marked;
    CREATE TABLE marked.writes (id serial, name text, before text, after text, counts boolean);
    CREATE FUNCTION marked.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      -- Using a token is no change.
      INSERT INTO marked.writes VALUES (DEFAULT, TG_TABLE_NAME, OLD::text, NEW::text,
        to_jsonb(OLD) - 'lastUsedAt' IS DISTINCT FROM to_jsonb(NEW) - 'lastUsedAt');
      RETURN NULL;
    END $$;

    CREATE FUNCTION marked.unknown() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      -- It names no row, so the next undoing finds none and fails.
      INSERT INTO marked.writes (name) VALUES (TG_TABLE_NAME);
      RETURN NULL;
    END $$;

    CREATE FUNCTION marked.undo() RETURNS SETOF text LANGUAGE plpgsql AS $$
    DECLARE write marked.writes; undone boolean;
    BEGIN
      RETURN QUERY SELECT DISTINCT name FROM marked.writes WHERE counts;
      SET CONSTRAINTS ALL DEFERRED;
      FOR write IN SELECT * FROM marked.writes ORDER BY id DESC LOOP
        EXECUTE format(CASE
            WHEN write.before IS NULL THEN 'DELETE FROM %1$I t WHERE t = $2::%1$I RETURNING true'
            WHEN write.after IS NULL THEN 'INSERT INTO %1$I SELECT ($1::%1$I).* RETURNING true'
            ELSE 'UPDATE %1$I t SET (%2$s) = ROW(($1::%1$I).*) WHERE t = $2::%1$I RETURNING true' END,
          write.name,
          (SELECT string_agg(quote_ident(attname), ',' ORDER BY attnum) FROM pg_attribute
            WHERE attrelid = quote_ident(write.name)::regclass AND attnum > 0 AND NOT attisdropped))
        INTO STRICT undone USING write.before, write.after;
      END LOOP;
      DELETE FROM marked.writes;
    END $$;

    FOR name IN SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' LOOP
      EXECUTE format('CREATE TRIGGER note AFTER INSERT OR UPDATE OR DELETE ON %s FOR EACH ROW EXECUTE FUNCTION marked.note()', name);
      EXECUTE format('CREATE TRIGGER emptied AFTER TRUNCATE ON %s EXECUTE FUNCTION marked.unknown()', name);
    END LOOP;
    FOR name, key IN SELECT conrelid, conname FROM pg_constraint WHERE contype = 'f' LOOP
      EXECUTE format('ALTER TABLE %s ALTER CONSTRAINT %I DEFERRABLE', name, key);
    END LOOP;
  END $mark$`;

/** Remembers the database as it is now. The function that it answers names the tables changed since, and puts them back. */
export async function markForRewind(db: Db) {
  await db.$executeRawUnsafe(MARK);
  return async () => (await db.$queryRaw<{ name: string }[]>`SELECT marked.undo() AS name`).map(({ name }) => name);
}
