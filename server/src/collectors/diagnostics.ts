import { getDiagnostics } from '../../../src/core/wire/diagnostics.ts'
import { route, type Route } from '../http/route.ts'
import { describeCollector } from './describe.ts'
import { findCollector } from './records.ts'

export const diagnosticsRoute: Route = route(getDiagnostics, { access: 'user' }, async (call) => {
  const { services, company, params } = call
  const collector = await findCollector(services.db, company.id, params.collectorUuid)
  const stored = await services.db
    .selectFrom('collector_diagnostics')
    .selectAll()
    .where('company_id', '=', company.id)
    .where('collector_id', '=', collector.id)
    .executeTakeFirst()
  return {
    ...describeCollector(collector),
    format: stored?.format ?? null,
    records: stored?.records ?? [],
    rejections: (stored?.rejections ?? []).map(({ reason, ...line }) => ({
      ...line,
      reason: typeof reason === 'string' ? reason : call.translate(reason),
    })),
    time_shift_minutes: stored?.shift_minutes || null,
    test: stored?.test ?? null,
  }
})
