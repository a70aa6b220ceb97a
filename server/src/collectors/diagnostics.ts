import { isIP } from 'node:net'
import { msg } from '../../../src/core/i18n/message.ts'
import { getDiagnostics, type Diagnostics } from '../../../src/core/wire/diagnostics.ts'
import { route, type Route } from '../http/route.ts'
import { readerOf, type Reader } from '../incidents/reader.ts'
import { describeCollector } from './describe.ts'
import { findCollector } from './records.ts'

const IPV4 = /(?:\d{1,3}\.){3}\d{1,3}/g
const MAYBE_IPV6 = /[\da-f:]{3,}/gi

function maskAddresses(text: string): string {
  return text.replace(IPV4, '…').replace(MAYBE_IPV6, (word) => (isIP(word) ? '…' : word))
}

/** Still shows that records arrive and how they are read, but not whose they are. */
function withoutEndpoints(diagnostics: Diagnostics, { translate }: Reader): Diagnostics {
  const { records, rejections, test } = diagnostics
  const client = translate(msg('one of your machines'))
  return {
    ...diagnostics,
    records: records.map((record) => ({ ...record, client, client_name: undefined })),
    rejections: rejections.map(({ at, text, reason }) => ({
      at,
      text: maskAddresses(text),
      reason: maskAddresses(reason),
    })),
    test: test && { ...test, client },
  }
}

export const diagnosticsRoute: Route = route(getDiagnostics, { access: 'user' }, async (call) => {
  const { services, company, params } = call
  const collector = await findCollector(services.db, company.id, params.collectorUuid)
  const stored = await services.db
    .selectFrom('collector_diagnostics')
    .selectAll()
    .where('company_id', '=', company.id)
    .where('collector_id', '=', collector.id)
    .executeTakeFirst()
  const diagnostics: Diagnostics = {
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
  const reader = await readerOf(call)
  return reader.seesEndpoints ? diagnostics : withoutEndpoints(diagnostics, reader)
})
