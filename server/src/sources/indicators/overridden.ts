import ipaddr from 'ipaddr.js'
import type { OwnIndicator } from '../../../../src/contract/api/intel.ts'
import { readAllowed, type Allowed } from '../../intel/indicators/stored-allow-list.ts'
import { allowListFrom } from '../../parsing/indicators/allow-list.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'

function isWithin(network: string, { kind, value }: Allowed): boolean {
  if (kind !== 'cidr') return false
  const [[address, bits], [outer, outerBits]] = [ipaddr.parseCIDR(network), ipaddr.parseCIDR(value)]
  return address.kind() === outer.kind() && bits >= outerBits && address.match(outer, outerBits)
}

/** Marks the indicators that can match nothing, because the allow-list covers all of each. */
export async function markAllowed(
  db: CompanyDb,
  indicators: OwnIndicator[],
): Promise<OwnIndicator[]> {
  const entries = await readAllowed(db)
  if (entries.length === 0) return indicators
  const allowList = allowListFrom(entries)

  function isCovered({ kind, value }: OwnIndicator): boolean {
    if (kind === 'cidr') return entries.some((entry) => isWithin(value, entry))
    const [host = ''] = value.split('/')
    const contact = kind === 'url' ? { destination: host, url: value } : { destination: value }
    return allowList.match(contact) !== undefined
  }

  return indicators.map((one) => (isCovered(one) ? { ...one, allowed: true } : one))
}
