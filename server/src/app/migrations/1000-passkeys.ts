import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table passkeys (
      company_id integer not null references companies on delete cascade,
      id integer generated always as identity,
      user_id integer not null,
      credential_id text not null unique,
      public_key text not null,
      counter bigint not null,
      origin text not null,
      name text not null,
      created_at timestamptz not null,
      last_used_at timestamptz,
      primary key (company_id, id),
      foreign key (company_id, user_id) references users (company_id, id)
        on delete cascade on update cascade
    );
    create index passkeys_by_user on passkeys (company_id, user_id);

    alter table second_factors alter sealed_key drop not null;

    create table second_factor_requirements (
      company_id integer primary key references companies on delete cascade
    );
  `.execute(db)
}
