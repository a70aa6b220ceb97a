import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table provider_applications (
      company_id integer primary key,
      user_id integer not null,
      note text not null,
      declined boolean not null default false,
      created_at timestamptz not null,
      foreign key (company_id, user_id) references users (company_id, id) on delete cascade
    );

    create table customer_groups (
      company_id integer not null references companies on delete cascade,
      id integer generated always as identity unique,
      name text not null,
      primary key (company_id, id)
    );
    create unique index customer_groups_by_name on customer_groups (company_id, lower(name));
    alter table supervisions add column group_id integer
      references customer_groups (id) on delete set null;

    create table technician_roles (
      company_id integer not null,
      user_id integer not null,
      group_id integer,
      role text not null check (role in ('admin', 'responder', 'read_only')),
      unique nulls not distinct (user_id, group_id),
      foreign key (company_id, user_id) references users (company_id, id) on delete cascade,
      foreign key (company_id, group_id) references customer_groups on delete cascade
    );

    alter table invitations
      add column technician_roles jsonb not null default '[]',
      drop constraint invitations_role_check,
      add check (role in ('admin', 'customer_manager', 'user'));

    -- A technician's session for all of a provider's customers names none of them.
    alter table sessions
      drop constraint sessions_company_id_manager_company_id_fkey,
      drop constraint sessions_check,
      add foreign key (company_id, manager_company_id) references supervisions on delete cascade,
      add check ((kind = 'msp') = (manager_company_id is not null)),
      add check (kind = 'msp' or company_id is null);

    create table api_keys (
      company_id integer not null references companies on delete cascade,
      id integer generated always as identity,
      name text not null,
      hash text not null unique,
      last_characters text not null,
      scopes text[] not null,
      reaches_customers boolean not null,
      user_id integer not null,
      created_by text not null,
      created_at timestamptz not null,
      last_used_at timestamptz,
      primary key (company_id, id)
    );
  `.execute(db)
}
