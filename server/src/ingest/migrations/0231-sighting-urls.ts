import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table sightings add urls jsonb;
    -- Narrows searches and removals by time, at almost no cost to writing.
    create index sightings_by_time on sightings using brin (quarter) with (autosummarize = on);
  `.execute(db)
}
