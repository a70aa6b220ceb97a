import * as wire from '../../../../src/contract/api/collector-list.ts'
import { DATA_SOURCES } from '../../../../src/contract/rules/data-sources.ts'
import { contains } from '../../platform/database/contains.ts'
import { pagedReply } from '../../platform/http/paging.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { route, type Route } from '../../tenancy/access/route.ts'
import {
  describeListedCollector,
  describeListedCollectors,
} from '../../traffic/collectors/listing.ts'
import {
  checkCollector,
  chooseSource,
  collectorsOf,
  ensureCollector,
  findCollector,
} from '../../traffic/collectors/records.ts'
import { retireCollector } from '../../traffic/collectors/retire.ts'
import { chooseSite } from '../../traffic/machines/sites.ts'
import { changeCollector } from './change.ts'

const API_SOURCES = DATA_SOURCES.filter((source) => source !== 'netflow')

export const collectorRoutes: Route[] = [
  route(
    wire.listCollectors,
    { access: 'user', scope: 'collectors:write' },
    async ({ db, query }) => {
      const ofKind = collectorsOf(db, query.kind && [query.kind])
      const found = ofKind.where(contains(['name'], query.search))
      const [{ count }, rows] = await readPage(found, query, (row) => row)
      return pagedReply(query, count, await describeListedCollectors(db, rows))
    },
  ),

  route(
    wire.createCollector,
    { access: 'admin', scope: 'collectors:write', status: 201 },
    async (call) => {
      const { services, company } = call
      const { name, source, time_zone = company.time_zone } = call.body.collector
      checkCollector({ name, time_zone })
      const row = await ensureCollector(services, {
        company_id: company.id,
        kind: 'custom',
        name: name.trim(),
        site_id: await chooseSite(call.db, call.body.collector.site_id),
        source: chooseSource(source, API_SOURCES),
        time_zone,
      })
      return describeListedCollector(call.db, row)
    },
  ),

  route(wire.getCollector, { access: 'user' }, async ({ db, params }) =>
    describeListedCollector(db, await findCollector(db, params.collectorUuid)),
  ),

  route(wire.updateCollector, { access: 'admin' }, async ({ db, services, params, body }) => {
    checkCollector(body.collector)
    const before = await findCollector(db, params.collectorUuid)
    const after = await db.inTransaction((transaction) =>
      changeCollector(transaction, before, body.collector),
    )
    services.live.publish(db.companyId, ['collectors'])
    return describeListedCollector(db, after)
  }),

  route(wire.deleteCollector, { access: 'admin' }, async (call) => {
    await retireCollector(call, await findCollector(call.db, call.params.collectorUuid))
  }),
]
