import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- A function, because its statements see what was committed before the lock was taken.
    create function claim_plain_batch(
      company int, collector uuid, batch text, first_part text, print text, matched_at bigint,
      arrived timestamptz
    ) returns boolean language plpgsql set plan_cache_mode = force_generic_plan as $$
    begin
      if not pg_try_advisory_xact_lock(20, company) then return false; end if;
      perform from collectors
      where (company_id, id) = (company, collector) and retired_at is null
        and matched_at = coalesce((select epoch from indicator_epochs where company_id = company), 0)
        and not exists (select from labels where company_id = company)
        and not exists (select from batches where (collector_id, id) = (collector, first_part))
      for key share;
      if not found or batch is null then return found; end if;
      insert into batches (company_id, collector_id, id, received_at, fingerprint)
      values (company, collector, batch, arrived, print) on conflict do nothing;
      return found;
    end $$
  `.execute(db)
}
