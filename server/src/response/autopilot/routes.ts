import * as wire from '../../../../src/contract/api/autopilot.ts'
import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { addException, autopilotOf, removeException } from '../../intel/indicators/exceptions.ts'
import type { Call } from '../../platform/http/call.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { route, type Route, type SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import { describeBlockList, removeBlockList, rotateListSecret } from './block-lists.ts'
import { gatewayBlocking } from './gateway-blocking.ts'
import { autopilotProviders, hasAutopilot, switchAutopilot } from './status.ts'

async function present({
  db,
  services,
  company,
}: Pick<Call, 'services'> & SignedIn): Promise<wire.Autopilot> {
  const [provider] = await autopilotProviders(db)
  const blockList = await describeBlockList(db)
  const resolver = await db
    .selectFrom('collectors')
    .select('id')
    .where('kind', 'in', ['gateway', 'appliance'])
    .where('retired_at', 'is', null)
    .where('last_seen_at', 'is not', null)
    .executeTakeFirst()
  return {
    autopilot_status: company.autopilot_status || provider !== undefined,
    ...(provider && { provider: provider.name }),
    available: await hasAutopilot(services, company),
    connected: Boolean(resolver ?? blockList?.last_pulled_at),
    block_list: blockList,
  }
}

async function checkPlan(services: Services, company: CompanyRow): Promise<void> {
  if (await hasAutopilot(services, company)) return
  throw new Refusal(403, 'upgrade_required', msg('Autopilot needs the Defender plan'))
}

/** Off must mean off, so against a provider's policy it is an exception. On takes that back. */
async function setSwitch(
  call: Pick<Call, 'services' | 'ip'> & SignedIn,
  isOn: boolean,
): Promise<void> {
  const providers = await call.db.inTransaction(async (db) => {
    await switchAutopilot(db, isOn)
    const affected = isOn
      ? await db
          .selectFrom('policy_exceptions')
          .innerJoin('companies', 'companies.id', 'provider_id')
          .select(['companies.id', 'companies.name'])
          .where('source_id', 'is', null)
          .where('entry_id', 'is', null)
          .execute()
      : await autopilotProviders(db)
    const change = isOn ? removeException : addException
    for (const provider of affected) await change(call, db, autopilotOf(provider))
    return affected
  })
  for (const { id } of providers) call.services.live.publish(id, ['intel'])
}

export const autopilotRoutes: Route[] = [
  route(wire.getAutopilot, { access: 'user' }, present),

  route(wire.setAutopilot, { access: 'admin' }, async (call) => {
    const { services, company } = call
    const { autopilot_status } = call.body
    if (autopilot_status) await checkPlan(services, company)
    await setSwitch(call, autopilot_status)
    await audit(call, autopilot_status ? 'autopilot_turned_on' : 'autopilot_turned_off')
    services.live.publish(company.id, ['company'])
    await services.use(gatewayBlocking).reload()
    return present({ ...call, company: { ...company, autopilot_status } })
  }),

  route(wire.rotateBlockList, { access: 'admin' }, async (call) => {
    const { services, company } = call
    await checkPlan(services, company)
    const secret = await rotateListSecret(call)
    const folder = `${services.settings.publicUrl}${API_PREFIX}/block_lists/${secret}`
    return { domains_url: `${folder}/domains.txt`, addresses_url: `${folder}/addresses.txt` }
  }),

  route(wire.deleteBlockList, { access: 'admin' }, removeBlockList),
]
