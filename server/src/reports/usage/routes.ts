import { stringify } from 'csv-stringify/sync'
import { sql } from 'kysely'
import { exportUsage } from '../../../../src/contract/api/reports.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { exportQuota } from '../../incidents/api/export-routes.ts'
import { CSV_STYLE } from '../../incidents/read/csv.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { route } from '../../tenancy/access/route.ts'
import { countForProvider, monthOf } from './count.ts'

const COLUMNS = [
  'external_id',
  'name',
  'month',
  'machines',
  'events',
  'customer_uuid',
  'final',
  'counted_at',
]

export const usageRoute = route(
  exportUsage,
  { access: 'manager', scope: 'reports:read', status: 200 },
  async (call) => {
    const { services, db, company, signal } = call
    const { month } = call.query
    checkFields({
      month: /^2\d{3}-(0[1-9]|1[0-2])$/.test(month) ? null : msg('Give the month as YYYY-MM'),
    })
    checkFields({
      month: month <= monthOf(services.clock.now()) ? null : msg('This period has not begun'),
    })
    const release = services.use(exportQuota)(company.id)
    await countForProvider(services, company.id, month, signal).finally(release)

    // A customer that has left keeps the name that it had.
    const { rows } = await sql<object>`
    select coalesce(present.external_id, usage.external_id) as external_id,
      coalesce(present.name, usage.name) as name, month, machines, events, customer_uuid,
      (settled or present.name is null)::text as final, counted_at
    from ${db.table('customer_usage', 'usage')} left join (
      select uuid, name, external_id, supervisions.created_at as since
      from ${tableAcrossCompanies('supervisions')} join companies on companies.id = company_id
      where manager_company_id = ${company.id}
    ) as present on (uuid, since) = (customer_uuid, supervised_since)
    where month = ${month} order by lower(coalesce(present.name, usage.name)), supervised_since
  `.execute(db)
    const cast = { date: (date: Date): string => date.toISOString() }
    void call.reply
      .type('text/csv; charset=utf-8')
      .header('content-disposition', `attachment; filename="usage-${month}.csv"`)
      .send(stringify(rows, { ...CSV_STYLE, bom: true, header: true, columns: COLUMNS, cast }))
  },
)
