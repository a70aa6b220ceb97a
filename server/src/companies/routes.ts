import { msg } from '../../../src/core/i18n/message.ts'
import { isCountry } from '../../../src/core/rules/countries.ts'
import { parseOrigin, validateOrigins } from '../../../src/core/rules/origins.ts'
import * as wire from '../../../src/core/wire/company-settings.ts'
import { collectorKey, rotateCollectorKey } from '../accounts/collector-key.ts'
import { validateCompanyName, validateTimeZone } from '../accounts/profile-rules.ts'
import { audit } from '../audit/audit.ts'
import { checkFields } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { presentCompany } from './present.ts'

const UNKNOWN_COUNTRY = msg('Please choose a country by its two-letter code, such as ES')

export const companyRoutes = [
  route(wire.getCompany, { access: 'user' }, ({ company }) => presentCompany(company)),

  route(wire.updateCompany, { access: 'admin' }, async (call) => {
    const { services, company } = call
    const { name, time_zone, provided_country: given } = call.body.company
    const country = given === undefined ? undefined : given?.trim().toUpperCase() || null
    checkFields({
      name: name === undefined ? undefined : validateCompanyName(name),
      time_zone: time_zone === undefined ? undefined : validateTimeZone(time_zone),
      provided_country: country && !isCountry(country) ? UNKNOWN_COUNTRY : undefined,
    })
    const changes = { name: name?.trim(), time_zone, provided_country: country }
    if (Object.values(changes).every((value) => value === undefined)) return presentCompany(company)
    const changed = await services.db
      .updateTable('companies')
      .set(changes)
      .where('id', '=', company.id)
      .returningAll()
      .executeTakeFirstOrThrow()
    await audit(call, 'company_updated', changes)
    services.live.publish(company.id, ['company'])
    return presentCompany(changed)
  }),

  route(wire.getCollectorKey, { access: 'owner' }, async ({ services, company }) => ({
    custom_collector_api_key: await collectorKey(services, company),
  })),

  route(wire.rotateCollectorKey, { access: 'owner' }, async (call) => {
    const key = await rotateCollectorKey(call.services, call.company.id)
    await audit(call, 'collector_key_rotated')
    call.services.live.publish(call.company.id, ['company'])
    return { custom_collector_api_key: key }
  }),

  route(wire.getAllowedOrigins, { access: 'staff' }, ({ company: { allowed_origins } }) => ({
    allowed_origins,
  })),

  route(wire.setAllowedOrigins, { access: 'staff' }, async (call) => {
    const { services, company } = call
    const given = call.body.allowed_origins.map((origin) => origin.trim())
    checkFields({ allowed_origins: validateOrigins(given) })
    const allowed_origins = [...new Set(given.flatMap((origin) => parseOrigin(origin) ?? []))]
    await services.db
      .updateTable('companies')
      .set({ allowed_origins })
      .where('id', '=', company.id)
      .execute()
    await audit(call, 'origins_changed', {
      added: allowed_origins.filter((origin) => !company.allowed_origins.includes(origin)),
      removed: company.allowed_origins.filter((origin) => !allowed_origins.includes(origin)),
    })
    services.live.publish(company.id, ['company'])
    return { allowed_origins }
  }),
]
