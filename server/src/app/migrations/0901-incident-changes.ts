import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table incidents add column assignee text;
    -- State first, or a planner with old statistics takes it for a quick way to any one incident.
    create index incidents_by_state on incidents (state, company_id);

    create sequence incident_change_positions;
    create table incident_changes (
      company_id integer not null references companies on delete cascade,
      id bigint generated always as identity primary key,
      position bigint,
      incident_id uuid not null,
      sample boolean not null,
      at timestamptz not null default now(),
      change text not null,
      history_id bigint
    );
    create index incident_changes_in_order on incident_changes (company_id, position);
    create index incident_changes_by_incident on incident_changes (incident_id, change);

    insert into incident_changes (company_id, incident_id, sample, at, change, history_id)
    select company_id, incident_id, sample, at, action, entry.id
    from incident_history as entry
    join (select company_id, id as incident_id, sample from incidents) as owner using (company_id, incident_id)
    order by entry.id;

    create function note_history() returns trigger language plpgsql as $$
    begin
      insert into incident_changes (company_id, incident_id, sample, at, change, history_id)
      select company_id, incident_id, (
        select sample from incidents where (company_id, id) = (added.company_id, added.incident_id)
      ), at, action, id
      from added order by id;
      return null;
    end $$;
    create trigger note_history after insert on incident_history
      referencing new table as added for each statement execute function note_history();

    -- A reader gets the incident as it is now, so the latest update stands for those before it.
    create function note_update(company integer, incident uuid) returns void language plpgsql as $$
    begin
      delete from incident_changes where incident_id = incident and change = 'updated';
      insert into incident_changes (company_id, incident_id, sample, change)
      select company_id, id, sample, 'updated' from incidents
      where (company_id, id) = (company, incident);
    end $$;

    create function note_rating() returns trigger language plpgsql as $$
    begin
      perform note_update(new.company_id, new.id);
      return null;
    end $$;
    -- An incident has no type until it is first rated, which is part of its opening.
    create trigger note_rating after update of severity, threat_type, adversary on incidents
      for each row when (
        old.threat_type <> ''
        and (old.severity, old.threat_type, old.adversary) <> (new.severity, new.threat_type, new.adversary)
      ) execute function note_rating();

    create function note_machines() returns trigger language plpgsql as $$
    begin
      perform note_update(company_id, incident_id)
      from (select distinct company_id, incident_id from added) as grown
      where (
        select threat_type from incidents where (company_id, id) = (grown.company_id, grown.incident_id)
      ) <> '';
      return null;
    end $$;
    create trigger note_machines after insert on incident_endpoints
      referencing new table as added for each statement execute function note_machines();

    create function note_removal() returns trigger language plpgsql as $$
    begin
      delete from incident_changes where incident_id = any(array(select id from removed));
      insert into incident_changes (company_id, incident_id, sample, change)
      select company_id, removed.id, sample, 'removed'
      from removed join companies on companies.id = company_id;
      return null;
    end $$;
    create trigger note_removal after delete on incidents
      referencing old table as removed for each statement execute function note_removal();

    -- The provider's cursor is already past the changes that a new customer had before.
    create function note_new_customer() returns trigger language plpgsql as $$
    begin
      insert into incident_changes (company_id, incident_id, sample, change)
      select company_id, id, sample, 'updated' from incidents
      where company_id = new.company_id and state = 'open';
      return null;
    end $$;
    create trigger note_new_customer after insert on supervisions
      for each row execute function note_new_customer();
  `.execute(db)
}
