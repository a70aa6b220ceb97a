import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table report_schedules (
      company_id integer not null references companies on delete cascade,
      for_customers boolean not null,
      frequency text not null check (frequency in ('off', 'weekly', 'monthly')),
      to_admins boolean not null,
      language text not null,
      since timestamptz not null,
      primary key (company_id, for_customers)
    );

    create table report_recipients (
      company_id integer not null,
      id integer generated always as identity,
      for_customers boolean not null,
      user_id integer,
      address text,
      primary key (company_id, id),
      check ((user_id is null) <> (address is null)),
      foreign key (company_id, for_customers) references report_schedules on delete cascade,
      foreign key (company_id, user_id) references users (company_id, id) on delete cascade
    );

    create table sent_reports (
      company_id integer not null references companies on delete cascade,
      frequency text not null,
      first_day text collate "C" not null,
      primary key (company_id, frequency)
    );

    create table customer_usage (
      company_id integer not null references companies on delete cascade,
      month text not null,
      customer_uuid uuid not null,
      supervised_since timestamptz not null,
      name text not null,
      external_id text,
      machines integer not null,
      events bigint not null,
      received bigint not null,
      counted_at timestamptz not null,
      settled boolean not null,
      primary key (company_id, month, customer_uuid, supervised_since)
    );
  `.execute(db)
}
