import * as api from '../../../../src/contract/api/company-settings.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { isCountry } from '../../../../src/contract/rules/countries.ts'
import { parseOrigin, validateOrigins } from '../../../../src/contract/rules/origins.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { meets } from '../access/levels.ts'
import { route } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { collectorKey, rotateCollectorKey } from '../companies/collector-key.ts'
import { presentCompany } from '../companies/present.ts'
import { validateCompanyName, validateTimeZone } from '../companies/profile-rules.ts'
import { addHolder, lockHolders, setHolder } from '../offboarding/holders.ts'

const UNKNOWN_COUNTRY = msg('Please choose a country by its two-letter code, such as ES')

export const companyRoutes = [
  route(api.getCompany, { access: 'user' }, ({ company }) => presentCompany(company)),

  route(api.updateCompany, { access: 'admin' }, async (call) => {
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

  route(
    api.getCollectorKey,
    { access: 'adminInPerson', scope: 'collectors:write' },
    async (call) => {
      const key = await collectorKey(call.services, call.company)
      await addHolder(call.db, call, 'collector_key')
      if (!meets('owner', call.caller, call.company)) await audit(call, 'collector_key_read')
      return { custom_collector_api_key: key }
    },
  ),

  route(api.rotateCollectorKey, { access: 'adminInPerson' }, async (call) => {
    const key = await call.db.inTransaction(async (db) => {
      await setHolder(db, call, 'collector_key')
      return rotateCollectorKey({ ...call.services, db }, call.company.id)
    })
    await audit(call, 'collector_key_rotated')
    call.services.live.publish(call.company.id, ['company'])
    return { custom_collector_api_key: key }
  }),

  route(api.getAllowedOrigins, { access: 'staff' }, ({ company: { allowed_origins } }) => ({
    allowed_origins,
  })),

  route(api.setAllowedOrigins, { access: 'staff' }, async (call) => {
    const { services, company } = call
    const given = call.body.allowed_origins.map((origin) => origin.trim())
    checkFields({ allowed_origins: validateOrigins(given) })
    const allowed_origins = [...new Set(given.flatMap((origin) => parseOrigin(origin) ?? []))]
    await call.db.inTransaction(async (db) => {
      await lockHolders(db)
      const stored = db
        .selectFrom('companies')
        .select('allowed_origins')
        .where('id', '=', company.id)
      const { allowed_origins: before } = await stored.executeTakeFirstOrThrow()
      const added = allowed_origins.filter((origin) => !before.includes(origin))
      const removed = before.filter((origin) => !allowed_origins.includes(origin))
      for (const origin of added) await setHolder(db, call, 'origin', origin)
      await db
        .updateTable('companies')
        .set({ allowed_origins })
        .where('id', '=', company.id)
        .execute()
      await audit({ ...call, services: { ...services, db } }, 'origins_changed', { added, removed })
    })
    services.live.publish(company.id, ['company'])
    return { allowed_origins }
  }),
]
