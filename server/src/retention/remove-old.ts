import { sql } from 'kysely'
import { DAY, HOUR } from '../../../src/core/rules/wall-clock.ts'
import type { Database } from '../database/tables.ts'
import { regroupIncidents } from '../incidents/group.ts'
import { withCompanyLock } from '../ingest/company-lock.ts'
import type { JobKind } from '../jobs/kind.ts'
import { integerSetting, settingGroup } from '../settings/setting.ts'
import { retentionRules, type Rule } from './rules.ts'

/** Few enough that the company's incoming traffic hardly waits for the lock. */
const ROWS_A_STEP = 5000
/** A block holds up to some thousands of sightings. */
const BLOCKS_A_STEP = 500

const stepOf = ({ table }: Rule): number =>
  table === 'traffic_blocks' ? BLOCKS_A_STEP : ROWS_A_STEP

export const retentionSettings = settingGroup({
  days: integerSetting('SONDE_RETENTION_DAYS', 400, 0, 10_000),
})

export const removeOld: JobKind<{ companyId: number }> = {
  name: 'retention',
  concurrency: 1,
  timeoutMs: HOUR,
  maxAttempts: 3,
  async run({ companyId }, { services, signal }) {
    const { days } = services.settings.read(retentionSettings)
    if (days === 0) return
    const cutoff = new Date((Math.floor(services.clock.now().getTime() / DAY) - days) * DAY)

    for (const rule of retentionRules(companyId, cutoff)) {
      let removed: number
      do {
        signal.throwIfAborted()
        removed = await withCompanyLock(services.db, companyId, (db) =>
          removeSome(db, companyId, rule),
        )
      } while (removed === stepOf(rule))
    }
    await services.db
      .updateTable('event_spans')
      .set({ first_at: cutoff })
      .where('company_id', '=', companyId)
      .where('first_at', '<', cutoff)
      .where('last_at', '>=', cutoff)
      .where('collector_id', 'in', (query) =>
        query
          .selectFrom('collectors')
          .select('id')
          .where('company_id', '=', companyId)
          .where('kind', '<>', 'sample')
          .where('first_seen_at', '<', cutoff),
      )
      .execute()
    services.live.publish(companyId, ['activity', 'audit', 'incidents', 'notifications', 'uploads'])
  },
}

async function removeSome(db: Database, companyId: number, rule: Rule): Promise<number> {
  const table = sql.table(rule.table)
  const { numAffectedRows } = await sql`
    delete from ${table} where ctid = any(array(
      select ctid from ${table} as aged
      where company_id = ${companyId} and (${rule.isOld}) limit ${stepOf(rule)}
    ))
  `.execute(db)
  const removed = Number(numAffectedRows ?? 0)
  if (removed > 0 && rule.holdsFindings) await regroupIncidents(db, companyId)
  return removed
}
