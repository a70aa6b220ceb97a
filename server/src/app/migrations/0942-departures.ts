import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table handovers (
      company_id integer not null references companies on delete cascade,
      id integer generated always as identity unique,
      provider_id integer not null references companies on delete cascade,
      email text not null,
      successor_id integer references companies on delete cascade,
      expires_at timestamptz not null,
      primary key (company_id, provider_id)
    );
    create index handovers_by_email on handovers (email);

    create table company_deletions (
      company_id integer primary key references companies on delete cascade,
      provider_id integer references companies on delete cascade,
      requested_by text not null,
      due_at timestamptz not null,
      begun boolean not null default false
    );
  `.execute(db)
}
