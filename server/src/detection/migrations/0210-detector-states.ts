import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  // Only the key is indexed and pages keep room, so that a rewrite stays on its page.
  await sql`
    create table detector_states (
      company_id integer not null,
      collector_id uuid not null,
      stream text collate "C" not null,
      state text not null,
      written_at timestamptz not null,
      primary key (company_id, collector_id, stream),
      foreign key (company_id, collector_id) references collectors (company_id, id) on delete cascade
    ) with (fillfactor = 70)
  `.execute(db)
}
