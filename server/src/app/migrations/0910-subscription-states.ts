import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table cloud_accounts
      add column followed boolean not null default false,
      add column state text not null default 'unconfirmed',
      add column tier text,
      add column allowances jsonb not null default '{}',
      add column expires_at timestamptz,
      add column ended_at timestamptz,
      add column checked_at timestamptz,
      add column check_at timestamptz,
      add column event_at timestamptz,
      add column cancelled_at timestamptz,
      add column metered_to timestamptz
  `.execute(db)
  await sql`update cloud_accounts set check_at = linked_at`.execute(db)
  await sql`
    create table usage_records (
      company_id integer not null,
      license_arn text not null,
      hour timestamptz not null,
      dimension text not null,
      stamped_at timestamptz not null,
      quantity integer not null check (quantity >= 0),
      outcome text not null default 'waiting',
      record_id text,
      primary key (company_id, license_arn, hour, dimension),
      foreign key (company_id, license_arn) references cloud_accounts on delete cascade
    )
  `.execute(db)
  await sql`
    create index usage_records_waiting on usage_records (company_id) where outcome = 'waiting'
  `.execute(db)
}
