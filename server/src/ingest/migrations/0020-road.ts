import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table batches (
      company_id integer not null,
      collector_id uuid not null,
      id text collate "C" not null,
      received_at timestamptz not null,
      primary key (company_id, collector_id, id),
      foreign key (company_id, collector_id) references collectors (company_id, id) on delete cascade
    );

    create table day_counts (
      company_id integer not null,
      day integer not null,
      collector_id uuid not null,
      series text not null,
      quarters integer[] not null,
      primary key (company_id, day, collector_id, series),
      foreign key (company_id, collector_id) references collectors (company_id, id) on delete cascade
    );

    create table event_spans (
      company_id integer not null,
      collector_id uuid not null,
      first_at timestamptz not null,
      last_at timestamptz not null,
      primary key (company_id, collector_id),
      foreign key (company_id, collector_id) references collectors (company_id, id) on delete cascade
    );

    create table client_counts (
      company_id integer not null,
      collector_id uuid not null,
      quarter integer not null,
      client inet not null,
      client_name text,
      events integer not null,
      primary key (company_id, collector_id, quarter, client)
    );

    create table sightings (
      company_id integer not null,
      destination text collate "C" not null,
      quarter integer not null,
      client inet not null,
      collector_id uuid not null,
      first_at timestamptz not null,
      events integer not null,
      answers jsonb,
      primary key (company_id, destination, quarter, client, collector_id)
    );

    create table contacts (
      company_id integer not null,
      id bigint generated always as identity,
      collector_id uuid not null,
      source_id text not null,
      at timestamptz not null,
      quarter integer not null,
      client inet not null,
      client_name text,
      destination text collate "C" not null,
      adversary text collate "C" not null,
      threat_type text not null,
      evidence jsonb not null,
      events integer not null,
      test boolean not null,
      sample boolean not null,
      found_afterwards boolean not null,
      primary key (company_id, id),
      foreign key (company_id, collector_id) references collectors (company_id, id) on delete cascade
    );
    create index contacts_by_adversary on contacts (company_id, adversary, sample, at);
    create index contacts_by_sighting on contacts (company_id, destination, quarter);

    create table indicator_epochs (
      company_id integer primary key references companies on delete cascade,
      epoch integer not null
    );

    -- A foreign key is checked row by row, which is too slow for the two busiest tables.
    create function remove_collected() returns trigger language plpgsql as $$
    begin
      delete from client_counts where company_id = old.company_id and collector_id = old.id;
      if found then
        delete from sightings where company_id = old.company_id and collector_id = old.id;
      end if;
      return null;
    end $$;
    create trigger remove_collected after delete on collectors
      for each row execute function remove_collected();
  `.execute(db)
}
