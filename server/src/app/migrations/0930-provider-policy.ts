import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table provider_policies (
      company_id integer primary key references companies on delete cascade,
      shared boolean not null default true,
      autopilot boolean not null default false,
      allow_list_revision bigint not null default 0
    );
    -- What their customers match and block must not change with an upgrade.
    insert into provider_policies (company_id, shared)
    select company_id, false from users where role = 'customer_manager'
    union select manager_company_id, false from supervisions;

    create table policy_exceptions (
      company_id integer not null,
      id integer generated always as identity,
      provider_id integer not null,
      source_id uuid references indicator_sources on delete cascade,
      entry_id uuid,
      reason text not null,
      created_by text not null,
      created_at timestamptz not null,
      primary key (company_id, id),
      unique nulls not distinct (company_id, provider_id, source_id, entry_id),
      foreign key (company_id, provider_id) references supervisions on delete cascade,
      foreign key (provider_id, entry_id) references allowed_entries on delete cascade,
      check (source_id is null or entry_id is null)
    );
    create index policy_exceptions_by_entry on policy_exceptions (provider_id, entry_id);
    create index policy_exceptions_by_source on policy_exceptions (source_id);

    create table inheritance_changes (
      company_id integer not null references companies on delete cascade,
      id bigint generated always as identity,
      provider_id integer not null,
      primary key (company_id, id)
    );

    create function change_inheritance(customer integer, provider integer, has_ended boolean)
    returns void language plpgsql as $$
    begin
      if not exists (select from companies where id = customer) then return; end if;
      if has_ended then
        insert into source_subscriptions (company_id, source_id)
        select customer, source_id from source_subscriptions as offered
        where company_id = provider and not exists (
          select from policy_exceptions
          where (company_id, provider_id, source_id) = (customer, provider, offered.source_id)
        )
        on conflict do nothing;
      end if;
      insert into inheritance_changes (company_id, provider_id) select customer, provider
      where exists (select from collectors where company_id = customer)
        or exists (select from incidents where company_id = customer)
        or exists (select from spambox_mails where company_id = customer);
    end $$;

    create function follow_supervision() returns trigger language plpgsql as $$
    declare
      link supervisions := case when tg_op = 'DELETE' then old else new end;
    begin
      perform change_inheritance(link.company_id, company_id, tg_op = 'DELETE')
      from provider_policies where company_id = link.manager_company_id and shared;
      return link;
    end $$;
    -- Before, so that the customer's exceptions are still there.
    create trigger follow_ended_supervision before delete on supervisions
      for each row execute function follow_supervision();
    create trigger follow_new_supervision after insert on supervisions
      for each row execute function follow_supervision();

    create function follow_sharing() returns trigger language plpgsql as $$
    begin
      perform change_inheritance(company_id, manager_company_id, not new.shared)
      from supervisions where manager_company_id = new.company_id;
      return null;
    end $$;
    create trigger follow_sharing after update of shared on provider_policies
      for each row when (old.shared <> new.shared) execute function follow_sharing();

    -- The cascade could take the provider's subscriptions before its customers have copied them.
    create function stop_sharing() returns trigger language plpgsql as $$
    begin
      update provider_policies set shared = false where company_id = old.id;
      return old;
    end $$;
    create trigger stop_sharing before delete on companies
      for each row execute function stop_sharing();

    create function follow_managers() returns trigger language plpgsql as $$
    begin
      if new.role = 'customer_manager' then
        insert into provider_policies (company_id) values (new.company_id) on conflict do nothing;
      elsif old.role = 'customer_manager' and not exists (
        select from users where company_id = old.company_id and role = 'customer_manager'
      ) then
        update provider_policies set shared = false where company_id = old.company_id;
      end if;
      return null;
    end $$;
    create trigger follow_managers after insert or delete or update of role on users
      for each row execute function follow_managers();

    create function revise_allow_list() returns trigger language plpgsql as $$
    begin
      update provider_policies set allow_list_revision = allow_list_revision + 1
      where company_id = coalesce(new.company_id, old.company_id);
      return null;
    end $$;
    create trigger revise_allow_list after insert or delete on allowed_entries
      for each row execute function revise_allow_list();
  `.execute(db)
}
