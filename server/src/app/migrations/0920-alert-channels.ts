import { sql, type Kysely } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table webhooks
      add column format text not null default 'sonde',
      add column language text not null default 'en',
      add column health boolean not null default false,
      add column routing jsonb,
      add column sealed_code text,
      add column code_entered boolean not null default false,
      add column hour_ends_at timestamptz,
      add column hour_count integer not null default 0;

    update webhooks set format = 'slack', health = true
    where origin in ('https://hooks.slack.com', 'https://hooks.slack-gov.com');
    -- The last two hosts also run flows that read Sonde's own format, so one that works is left.
    update webhooks set format = 'teams', health = true
    where origin like '%.webhook.office.com'
      or (origin like '%.api.powerplatform.com' or origin like '%.logic.azure.com')
        and last_result ->> 'status' = '400';

    alter table alert_settings add column health boolean not null default true;
    alter table feeds add column failures integer not null default 0;
  `.execute(db)
}
