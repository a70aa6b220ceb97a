import { sql, type Kysely } from 'kysely'

/**
 * Each is one step in an index. They are functions so as to have their own planner settings: until
 * a new list is analysed, the planner would read and sort the whole of it, for every batch.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create function has_indicator_at(source uuid, moment timestamptz) returns boolean
    language plpgsql stable set enable_sort = off set plan_cache_mode = force_generic_plan as $$
    begin
      perform from indicators
      where source_id = source and coalesce(expires_at, 'infinity') > moment
        and exception = 0 and (starts_at is null or starts_at <= moment)
      order by coalesce(expires_at, 'infinity') desc limit 1;
      return found;
    end $$;

    -- No index holds the entries that have no start, so a list's first few stand for it.
    create function has_indicator_by(source uuid, moment timestamptz) returns boolean
    language plpgsql stable set enable_sort = off set plan_cache_mode = force_generic_plan as $$
    begin
      perform from (
        select starts_at from indicators where source_id = source order by value, kind limit 100
      ) as first_entries where starts_at is null limit 1;
      if found then return true; end if;
      perform from indicators where source_id = source and starts_at <= moment
      order by starts_at limit 1;
      return found;
    end $$
  `.execute(db)
}
