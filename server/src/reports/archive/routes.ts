import { PassThrough } from 'node:stream'
import {
  createCompanyExport,
  downloadCompanyExport,
} from '../../../../src/contract/api/departures.ts'
import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { exportQuota } from '../../incidents/api/export-routes.ts'
import { readerOf } from '../../incidents/read/reader.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import { limit, type Rule } from '../../platform/rate-limits/limit.ts'
import type { Services } from '../../platform/services/services.ts'
import { meets } from '../../tenancy/access/levels.ts'
import { route, type Route } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import { findCallerAgain } from '../../tenancy/sessions/key-caller.ts'
import { reach } from '../../tenancy/sessions/reach.ts'
import { consumeToken, issueToken, peekToken } from '../../tenancy/sessions/tokens.ts'
import { writeArchive } from './write.ts'

const ACCESS = 'adminInPerson'
const PURPOSE = 'company_export'
const LIFETIME_MS = 5 * MINUTE
const LONGEST_STALL_MS = 2 * MINUTE
/** Counted by the company that is exported. */
const EXPORT_LIMIT: Rule = { name: 'export', minutes: 60, perAccount: 10, perAddress: 2000 }

function spentLink(): Refusal {
  return new Refusal(422, 'invalid_token', msg('This link has expired or was already used'))
}

/** A link works only while the session or key that made it could make another. */
async function companyOfLink(services: Services, token: string): Promise<CompanyRow | undefined> {
  const grant = await peekToken<{ jti: string }>(services, PURPOSE, token)
  if (!grant?.companyId) return undefined
  const maker = await findCallerAgain(services, grant.payload.jti)
  const reached = maker && (await reach(services.db, maker, grant.companyId))
  return reached && meets(ACCESS, reached.caller, reached.company) ? reached.company : undefined
}

export const archiveRoutes: Route[] = [
  route(
    createCompanyExport,
    { access: ACCESS, scope: 'customers:write', status: 201 },
    async (call) => {
      const { services, company, caller } = call
      await limit(call, EXPORT_LIMIT, company.id)
      const token = await issueToken(services, PURPOSE, {
        userId: caller.userId,
        companyId: company.id,
        payload: { jti: caller.jti },
        lifetimeMs: LIFETIME_MS,
      })
      await audit(call, 'company_exported')
      return {
        url: `${services.settings.publicUrl}${API_PREFIX}${downloadCompanyExport.path}?${new URLSearchParams({ token })}`,
        expires_at: new Date(services.clock.now().getTime() + LIFETIME_MS).toISOString(),
      }
    },
  ),

  route(downloadCompanyExport, { access: 'public', status: 200 }, async (call) => {
    const { services, query, reply, signal, translate } = call
    const counted = await limit(call, 'token')
    const company = await companyOfLink(services, query.token)
    if (!company) throw spentLink()
    await counted.refund()
    // Before the link is spent, so that it can be tried again when the server is busy.
    const release = services.use(exportQuota)(company.id)
    try {
      if (!(await consumeToken(services, PURPOSE, query.token))) throw spentLink()
      const db = forCompany(services.shareOfDb(company.id), company.id)
      const reader = await readerOf({ services, db, company, translate })
      const file = new PassThrough()
      reply.raw.setTimeout(LONGEST_STALL_MS, () => reply.raw.destroy())
      void reply
        .type('application/zip')
        .header('content-disposition', `attachment; filename="company-${company.id}.zip"`)
        .send(file)
      await writeArchive(reader, company, file, signal).catch((error: Error) => {
        if (!signal.aborted) services.log.warn(`An export of a company was cut: ${error.message}`)
        // The connection is cut, so that a part cannot pass for the whole file.
        file.destroy(error)
      })
    } finally {
      release()
    }
  }),
]
