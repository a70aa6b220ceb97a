import {
  consumeAssertion,
  consumeCode,
  initiateLogin,
} from '../../../../src/contract/api/sso-sign-in.ts'
import { route } from '../access/route.ts'
import { conclude } from './conclude.ts'
import { providerOfTenant } from './domains.ts'
import { restartUrl } from './restart.ts'
import { relyingParty, serviceProvider } from './service-provider.ts'

export const consumeRoutes = [
  route(consumeAssertion, { access: 'public', form: true, status: 303 }, async (call) => {
    const { services, params } = call
    const { SAMLResponse = '', RelayState: requestId = '' } = call.body
    const provider = await providerOfTenant(services.db, params.tenant)
    await conclude(call, {
      theirs: provider?.openid ? undefined : provider,
      requestId,
      isUnsolicited: !/InResponseTo=["'][^"']/.test(Buffer.from(SAMLResponse, 'base64').toString()),
      async read(theirs) {
        const { readResponse } = await import('./saml.ts')
        const ours = serviceProvider(services, params.tenant)
        return readResponse({ ours, theirs, requestId }, SAMLResponse)
      },
    })
  }),

  route(consumeCode, { access: 'public', status: 303 }, async (call) => {
    const { services, params, request } = call
    const { state: requestId = '' } = call.query
    const provider = await providerOfTenant(services.db, params.tenant)
    await conclude(call, {
      theirs: provider?.openid ? provider : undefined,
      requestId,
      isUnsolicited: !requestId,
      async read({ company_id: companyId, openid }) {
        if (!openid) return { fault: 'client' }
        const { readResponse } = await import('./openid.ts')
        const redirectUri = relyingParty(services, params.tenant).redirect_uri
        const { search } = new URL(request.url, redirectUri)
        return readResponse({ services, companyId, openid, redirectUri, requestId }, search)
      },
    })
  }),

  route(initiateLogin, { access: 'public', status: 303 }, async (call) => {
    const { services, params, query, reply } = call
    const provider = await providerOfTenant(services.db, params.tenant)
    reply.header('location', await restartUrl(services, provider, query.target_link_uri))
  }),
]
