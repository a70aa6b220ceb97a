import { randomUUID } from 'node:crypto'
import type { OwnSonde } from '../launcher/sonde.ts'
import { sondeApi, type CallSonde } from './sonde-api.ts'

const MANAGER = 'manager@lantern.example'

const HARBOUR = { name: 'Harbour Dental', external_id: 'LN-1042', time_zone: 'Europe/London' }
const SUMMIT = { name: 'Summit Freight', external_id: 'LN-2177', time_zone: 'America/Denver' }

interface Company {
  id: number
  uuid: string
}

async function closeWorstIncidents(manager: CallSonde, { id, uuid }: Company): Promise<void> {
  const [, worst] = await manager<[unknown, { id: string }[]]>(
    'POST',
    `/data-api/companies/${uuid}/incidents`,
    { severities: ['critical', 'high'] },
  )
  const ids = worst.map((incident) => incident.id)
  await manager('PATCH', `/companies/${id}/incidents`, { ids, state: 'closed' })
}

export interface Credentials {
  email: string
  password: string
}

/** Makes a provider with two customers in an empty Sonde, through the API alone. */
export async function setUpProvider(
  sonde: OwnSonde,
  origin: string,
): Promise<{ partnerKey: string; manager: Credentials }> {
  const anyone = sondeApi(sonde.url)
  const user = { email: MANAGER, password: `${randomUUID()}-a1` }
  await anyone('POST', '/users', { ...user, name: 'Example Manager', company_name: 'Lantern IT' })

  const { token, company } = await anyone<{ token: string; company: Company }>(
    'POST',
    '/users/sign_in',
    { user },
  )
  const manager = sondeApi(sonde.url, token)
  // The first account is the operator, who needs nobody's approval.
  await manager('POST', '/provider_application', {})
  await manager('PUT', `/companies/${company.id}/allowed_origins`, { allowed_origins: [origin] })
  const { key } = await manager<{ key: string }>('POST', '/partner_key')

  async function addCustomer(form: object): Promise<Company> {
    const added = await sondeApi(sonde.url, key)<Company>('POST', '/partner/companies', {
      company: form,
    })
    await manager('POST', `/companies/${added.id}/sample`)
    return added
  }

  await addCustomer(HARBOUR)
  // Both get the same sample week, so one has been looked after already.
  await closeWorstIncidents(manager, await addCustomer(SUMMIT))
  return { partnerKey: key, manager: user }
}
