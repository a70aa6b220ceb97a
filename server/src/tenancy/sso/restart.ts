import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../companies/company-db.ts'
import { failureUrl, LOGIN_PATH } from './redirects.ts'
import type { ProviderRow } from './tables.ts'

/**
 * Where a sign-in that began at the identity provider goes: to the portal, which offers to begin it
 * again from that tab. Nothing that the provider sent is believed, and `target` only leads on within
 * the portal.
 */
export async function restartUrl(
  { db, settings }: Services,
  provider: ProviderRow | undefined,
  target = '',
): Promise<string> {
  const url = new URL(`${LOGIN_PATH}/sso`, settings.publicUrl)
  const first =
    provider &&
    (await forCompany(db, provider.company_id)
      .selectFrom('sso_domains')
      .select('domain')
      .where('verified_at', 'is not', null)
      .orderBy('verified_at')
      .orderBy('domain')
      .executeTakeFirst())
  if (!first) return failureUrl(new URL(LOGIN_PATH, url), 409)
  url.searchParams.set('sso_domain', first.domain)
  const isPage = /^(\/|https?:)/.test(target) && URL.canParse(target, url.origin)
  const page = isPage ? new URL(target, url.origin) : undefined
  if (page?.origin === url.origin) url.searchParams.set('referrer', page.pathname + page.search)
  return url.href
}
