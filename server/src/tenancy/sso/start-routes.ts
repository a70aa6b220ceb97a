import { startRequiredSso, startSso } from '../../../../src/contract/api/sso-sign-in.ts'
import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import { safeReturnUrl } from '../access/return-url.ts'
import { route, type Route } from '../access/route.ts'
import { providerOf } from './domains.ts'
import { failureUrl, LOGIN_PATH, redirectTo } from './redirects.ts'
import { openRequest } from './requests.ts'
import { relyingParty, serviceProvider } from './service-provider.ts'

/** Each start stores a row. Nothing is guessed here, so no account is counted or locked. */
const STARTS = { name: 'sso', minutes: 15, perAddress: 1000, perAccount: 1000 }
const MIN_VERIFIER_LENGTH = 32
const LOCAL_PATH = /^\/(?!\/)[^\\\s]*$/

function startRoute(endpoint: typeof startSso | typeof startRequiredSso): Route {
  return route(endpoint, { access: 'public', form: true, status: 303 }, async (call) => {
    const { services, body } = call
    const { verifier = '', referrer = '' } = body
    const theirs = await providerOf(services.db, body.email)
    const back = await safeReturnUrl(services, body.return_url, theirs?.company_id, LOGIN_PATH)
    const leadsOn = LOCAL_PATH.test(referrer) && back.origin + referrer !== back.href
    if (leadsOn) back.searchParams.set('referrer', referrer)

    await redirectTo(call, back, async () => {
      if (!theirs) return failureUrl(back, 409)
      await limit(call, STARTS)
      const requestId = await openRequest(services, {
        company_id: theirs.company_id,
        return_url: back.href,
        // With no secret of its own, no tab could be told from another, so none gets a token.
        verifier_hash: verifier.length >= MIN_VERIFIER_LENGTH ? hashSecret(verifier) : null,
        keep_login: body.keep_login === 'true',
      })
      const { openid, company_id: companyId } = theirs
      if (openid) {
        const { requestUrl } = await import('./openid.ts')
        const redirectUri = relyingParty(services, theirs.uuid).redirect_uri
        // A sign-in that began at the provider names only the domain.
        const hint = validateEmail(body.email) ? undefined : body.email.trim()
        return requestUrl({ services, companyId, openid, redirectUri, requestId }, hint)
      }
      const { requestUrl } = await import('./saml.ts')
      return requestUrl({ ours: serviceProvider(services, theirs.uuid), theirs, requestId })
    })
  })
}

export const startRoutes = [startSso, startRequiredSso].map(startRoute)
