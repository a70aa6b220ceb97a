import {
  createGateway,
  deleteGateway,
  getGateway,
  listGateways,
  updateGateway,
  type Gateway,
} from '../../../../src/contract/api/gateways.ts'
import {
  validateCollectorName,
  validateGatewayAddresses,
} from '../../../../src/contract/rules/validation-gateway.ts'
import { toNetworks } from '../../parsing/events/networks.ts'
import type { Call } from '../../platform/http/call.ts'
import { pagedReply } from '../../platform/http/paging.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { route, type Route, type SignedIn } from '../../tenancy/access/route.ts'
import { retireCollector } from '../../traffic/collectors/retire.ts'
import { gatewayDirectory } from '../../traffic/gateways/directory.ts'
import { chooseSite } from '../../traffic/machines/sites.ts'
import {
  changeGateway,
  describeGateways,
  ensureGateway,
  findGateway,
  gatewaysOf,
  type GatewayRow,
} from './gateways.ts'

function check(fields: { name?: string; addresses?: string[]; roaming?: boolean }): void {
  const { name, addresses, roaming } = fields
  checkFields({
    name: name === undefined ? undefined : validateCollectorName(name),
    addresses: addresses && validateGatewayAddresses(addresses, roaming),
  })
}

async function describe(
  { db, services }: Pick<Call, 'services'> & SignedIn,
  row: GatewayRow,
): Promise<Gateway> {
  const [gateway] = await describeGateways(db, services, [row])
  if (!gateway) throw notFound()
  return gateway
}

export const gatewayRoutes: Route[] = [
  route(listGateways, { access: 'user' }, async ({ db, services, query }) => {
    const page = { page: query.page, items: query.items ?? query.size }
    const all = gatewaysOf(db).selectAll().orderBy('created_at', 'desc').orderBy('id')
    const [{ count }, rows] = await readPage(all, page, (row) => row)
    return pagedReply(page, count, await describeGateways(db, services, rows))
  }),

  route(createGateway, { access: 'admin', status: 201 }, async (call) => {
    const { db, services, body } = call
    check(body.gateway)
    const { name, addresses } = body.gateway
    const siteId = await chooseSite(db, body.gateway.site_id)
    const row = await ensureGateway(db, services, name.trim(), toNetworks(addresses), siteId)
    await services.use(gatewayDirectory).announce(db.companyId)
    return describe(call, row)
  }),

  route(getGateway, { access: 'user' }, async (call) =>
    describe(call, await findGateway(call.db, call.params.gatewayUuid)),
  ),

  route(updateGateway, { access: 'admin' }, async (call) => {
    const { db, services, params, body } = call
    check(body.gateway)
    const { name, addresses } = body.gateway
    const changes = { name: name?.trim(), networks: addresses && toNetworks(addresses) }
    const row = await changeGateway(db, params.gatewayUuid, changes)
    await services.use(gatewayDirectory).announce(db.companyId)
    return describe(call, row)
  }),

  route(deleteGateway, { access: 'admin' }, async (call) => {
    await retireCollector(call, await findGateway(call.db, call.params.gatewayUuid))
  }),
]
