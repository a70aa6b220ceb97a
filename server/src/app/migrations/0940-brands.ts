import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table brands (
      company_id integer primary key references companies on delete cascade,
      name text not null,
      accent text,
      support_email text,
      logo text,
      logo_id uuid unique,
      check ((logo is null) = (logo_id is null))
    )
  `.execute(db)
}
