import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table users (
      company_id integer not null references companies on delete cascade,
      id integer generated always as identity unique,
      email text not null unique,
      name text not null,
      role text not null check (role in ('admin', 'customer_manager', 'user')),
      password_hash text not null,
      time_zone text not null,
      sign_in_count integer not null default 0,
      show_tutorial boolean not null,
      created_at timestamptz not null,
      primary key (company_id, id)
    );
    create table sessions (
      jti uuid primary key,
      user_id integer not null references users (id) on delete cascade,
      keep_login boolean not null,
      created_at timestamptz not null,
      expires_at timestamptz not null
    );
    create index sessions_by_user on sessions (user_id);
  `.execute(db)
}
