import type { Services } from '../../platform/services/services.ts'
import type { CompanyRow } from '../companies/tables.ts'

/**
 * Whether a company's people may use passkeys on an origin's pages: the operator's, or one that the
 * company itself lists. The request's Host header counts for nothing, since a proxy can choose it.
 */
export function trustsOrigin(
  { settings }: Services,
  company: Pick<CompanyRow, 'allowed_origins'>,
  origin: string,
): boolean {
  const portal = new URL(settings.publicUrl).origin
  return [portal, ...settings.allowedOrigins, ...company.allowed_origins].includes(origin)
}
