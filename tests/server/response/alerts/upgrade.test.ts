import { sql } from 'kysely'
import { expect, test } from 'vitest'
import { afterUpgrade } from '../../../support/upgraded-database.ts'

test('stored Slack and Teams webhooks get their format, and the others no new events', async () => {
  const stored = sql`
    with company as (
      insert into companies (name, time_zone, billing_tier, created_at)
      values ('Old', 'UTC', 4, now()) returning id
    )
    insert into webhooks
      (company_id, name, origin, sealed_url, sealed_secret, lowest_severity, last_result, created_at)
    select id, name, origin, '', '', 'low', jsonb_build_object('status', status), now()
    from company, (values
      ('a', 'https://hooks.slack.com', 400),
      ('b', 'https://old.webhook.office.com', 400),
      ('c', 'https://prod-1.westus.logic.azure.com', 400),
      ('d', 'https://prod-1.westus.logic.azure.com', 202),
      ('e', 'https://tickets.example', 400)
    ) as old (name, origin, status)
  `
  const { rows } = await afterUpgrade(stored, (db) =>
    sql<object>`select format, health from webhooks order by name`.execute(db),
  )
  expect(rows.map((row) => Object.values(row).join())).toEqual([
    'slack,true',
    'teams,true',
    'teams,true',
    'sonde,false',
    'sonde,false',
  ])
}, 90_000)
