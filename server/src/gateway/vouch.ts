import { audit } from '../audit/audit.ts'
import type { CompanyRow } from '../companies/tables.ts'
import type { Services } from '../services.ts'
import { StartupError } from '../startup-error.ts'
import { proveClaim } from './claims.ts'
import { gatewayDirectory } from './directory.ts'
import { displayNetwork } from './networks.ts'

/** The operator's word, in place of the one-time name. Resolves to what they are told. */
export async function vouchForAddress(
  services: Services,
  company: CompanyRow,
  given: string,
): Promise<string> {
  const address = given.trim().toLowerCase()
  const claims = await services.db
    .selectFrom('gateway_addresses')
    .selectAll()
    .where('company_id', '=', company.id)
    .execute()
  const claim = claims.find(({ network }) => [network, displayNetwork(network)].includes(address))
  if (!claim) {
    const waiting = claims.filter(({ proof_name }) => proof_name)
    const listed = waiting.map(({ network }) => displayNetwork(network)).join(', ') || 'none'
    throw new StartupError(
      `No gateway of that company lists ${address}. Waiting for proof: ${listed}.`,
    )
  }
  if (!claim.proof_name) return `${address} already counts.`

  const gateway = { companyId: company.id, collectorId: claim.collector_id }
  if (!(await proveClaim(services.db, gateway, claim.proof_name))) {
    throw new StartupError(`Another company has already proven an address in ${address}.`)
  }
  await audit({ services, company, actor: 'operator' }, 'gateway_address_proven', { address })
  await services.use(gatewayDirectory).announce(company.id)
  return `${address} is proven, and the gateway answers it.`
}
