import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import type { SsoSettings } from '../../../../src/contract/api/sso-settings.ts'
import * as api from '../../../../src/contract/api/sso-sign-in.ts'
import type { Services } from '../../platform/services/services.ts'

export type ServiceProvider = SsoSettings['service_provider']

function urlOf({ settings }: Services, { path }: { path: string }, companyUuid: string): string {
  return settings.publicUrl + API_PREFIX + path.replace(':tenant', companyUuid)
}

/** Each company is an audience of its own, so two that share a provider cannot swap assertions. */
export function serviceProvider(services: Services, companyUuid: string): ServiceProvider {
  const metadata = urlOf(services, api.getSsoMetadata, companyUuid)
  const acs_url = urlOf(services, api.consumeAssertion, companyUuid)
  return { entity_id: metadata, metadata_url: metadata, acs_url }
}

/** Each company has a redirect URI of its own, so one provider's code never goes to another. */
export function relyingParty(
  services: Services,
  companyUuid: string,
): SsoSettings['relying_party'] {
  return {
    redirect_uri: urlOf(services, api.consumeCode, companyUuid),
    initiate_login_uri: urlOf(services, api.initiateLogin, companyUuid),
  }
}
