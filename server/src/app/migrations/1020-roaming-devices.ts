import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table roaming_devices (
      company_id integer not null,
      id uuid not null,
      collector_id uuid not null,
      name text not null,
      secret_hash text not null unique,
      sealed_secret text not null,
      issued_at timestamptz not null,
      created_at timestamptz not null,
      last_seen_at timestamptz,
      primary key (company_id, id),
      foreign key (company_id, collector_id) references collectors (company_id, id) on delete cascade
    );
    create unique index roaming_devices_by_name on roaming_devices (company_id, lower(name));
    create index roaming_devices_by_gateway on roaming_devices (company_id, collector_id, name);
  `.execute(db)
}
