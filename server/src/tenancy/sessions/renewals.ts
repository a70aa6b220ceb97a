import { sql } from 'kysely'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../companies/company-db.ts'
import type { MspGrant } from './sessions.ts'

export const PARTNER_ACTOR = 'partner API'

/**
 * An open page replaces its embedded session every few minutes, which would bury the audit log.
 * True if such a session is live and the log has had the same entry within the hour.
 */
export async function isRecentRenewal(
  services: Pick<Services, 'db' | 'clock'>,
  action: 'signed_in' | 'msp_token_created',
  { managerCompanyId, companyId, technician, readOnly }: MspGrant,
  address: string,
): Promise<boolean> {
  const db = forCompany(services.db, companyId)
  const now = services.clock.now()
  const [actor, details] =
    action === 'signed_in'
      ? [technician, { read_only: readOnly }]
      : [PARTNER_ACTOR, { read_only: readOnly, technician }]
  const { rows } = await sql`
    select from ${tableAcrossCompanies('sessions')}
    where manager_company_id = ${managerCompanyId}
      and coalesce(company_id, manager_company_id) = ${companyId}
      and technician = ${technician} and read_only = ${readOnly} and embedded and expires_at > ${now}
      and exists (
        select from ${db.table('audit_entries')}
        where actor = ${actor} and action = ${action}
          and created_at > ${new Date(now.getTime() - HOUR)} and address = ${address}
          and details @> ${JSON.stringify(details)}::text::jsonb
      )
    limit 1
  `.execute(db)
  return rows.length > 0
}
