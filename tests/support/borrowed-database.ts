import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Kysely, PostgresDialect, sql } from 'kysely'
import { createLocalBus } from '../../server/src/platform/database/bus.ts'
import { REMOTE_DISK } from '../../server/src/platform/database/embedded/disk.ts'
import { openEmbeddedPool } from '../../server/src/platform/database/embedded/embedded-pool.ts'
import type { Database } from '../../server/src/platform/database/tables.ts'
import { embeddedTemplate } from './database.ts'

// Keeps a copy of the rows that the migrations wrote.
const REMEMBER = sql`
  do $$ declare name text; filled boolean; begin
    create schema pristine;
    for name in select tablename from pg_tables where schemaname = 'public' loop
      execute format('select exists (table public.%I)', name) into filled;
      if filled then
        execute format('create table pristine.%1$I as table public.%1$I', name);
      end if;
    end loop;
  end $$
`

const RESET = sql`
  do $$ declare name text; begin
    set local session_replication_role = replica;
    for name in select tablename from pg_tables where schemaname = 'public' loop
      execute format('delete from public.%I', name);
    end loop;
    for name in select tablename from pg_tables where schemaname = 'pristine' loop
      execute format('insert into public.%1$I table pristine.%1$I', name);
    end loop;
    perform setval(sequencename::regclass, start_value, false) from pg_sequences;
    -- An earlier test's statistics would choose the next one's plans.
    delete from pg_statistic where starelid in (
      select oid from pg_class where relnamespace = 'public'::regnamespace
    );
    update pg_class set reltuples = -1, relpages = 0, relallvisible = 0
    where relnamespace = 'public'::regnamespace and relkind = 'r' and reltuples >= 0;
  end $$
`

const idle: Database[] = []

async function openMigrated() {
  const folder = mkdtempSync(join(process.env.SONDE_TEST_RUN_DIR ?? tmpdir(), 'database-'))
  cpSync(await embeddedTemplate({ migrated: true }), folder, { recursive: true })
  const pool = await openEmbeddedPool(folder)
  const db: Database = new Kysely({ dialect: new PostgresDialect({ pool }) })
  // No test outlives a crash of this database, so none need wait for the disk.
  await sql`set synchronous_commit = off`.execute(db)
  await REMEMBER.execute(db)
  return db
}

/** A fresh data folder, and an embedded database that an earlier test may have left emptied. */
export async function borrowStorage() {
  const db = idle.pop() ?? (await openMigrated())
  const folder = mkdtempSync(join(tmpdir(), 'sonde-test-'))
  let returned = false
  return {
    settings: { SONDE_DATA_DIR: folder } as Record<string, string>,
    open: async () => ({
      db,
      bulkDb: db,
      shareOfDb: () => db,
      disk: REMOTE_DISK,
      bus: createLocalBus(),
      close: async () => {},
    }),
    async remove() {
      if (returned) return
      returned = true
      rmSync(folder, { recursive: true, force: true })
      await RESET.execute(db)
      idle.push(db)
    },
  }
}
