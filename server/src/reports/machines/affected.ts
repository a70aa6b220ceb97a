import { sql, type RawBuilder } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { readAffected } from '../../incidents/read/affected.ts'
import type { Reader } from '../../incidents/read/reader.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { labelFilter } from '../../traffic/labels/membership.ts'
import { readRange } from '../../traffic/store/range.ts'
import { wholeQuarters } from '../summary/previous-range.ts'

type Query = Partial<Record<'incidents' | 'from' | 'to' | 'labels', string>>

/** A condition on `machines`: they are those that a figure of the summary counted. */
export async function isAffected(reader: Reader, query: Query): Promise<RawBuilder<unknown>> {
  const { db } = reader
  const { incidents, from, to } = query
  const labels = query.labels?.split(',').filter(Boolean) ?? []
  checkFields({
    [from ? 'to' : 'from']: !from !== !to ? msg('Give both ends of the range') : null,
    labels:
      labels.length > 0 && !incidents && !from
        ? msg('Labels narrow only a range, or the machines with open incidents')
        : null,
  })
  const conditions = [sql`true`]
  if (incidents) {
    conditions.push(sql`id in (
      select machine_id from ${db.table('incident_endpoints')}
      where incident_id in (select id from ${db.table('incidents')} where state = 'open')
        and ${labels.length > 0 ? await labelFilter(db, labels) : sql`true`}
    )`)
  }
  if (from && to) {
    const { endpoints } = await readAffected(reader, wholeQuarters(readRange({ from, to })), labels)
    const ids = endpoints.map(({ machine_id }) => machine_id)
    conditions.push(sql`id in (select unnest(${ids}::uuid[]))`)
  }
  return sql.join(conditions, sql` and `)
}
