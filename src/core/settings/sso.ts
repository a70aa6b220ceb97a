import {
  addSsoDomain,
  getSsoSettings,
  removeIdentityProvider,
  removeSsoDomain,
  requireSso,
  saveIdentityProvider,
  saveOpenIdProvider,
  verifySsoDomain,
  type OpenIdInput,
  type ProviderInput,
  type SsoSettings,
} from '../../contract/api/sso-settings.ts'
import { msg, type Message } from '../../contract/i18n/message.ts'
import { validateUrl } from '../../contract/rules/validation.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'

type ProviderField = 'entity_id' | 'sign_in_url' | 'certificate'

export interface SsoAdministration extends Loader<SsoSettings> {
  domainForm: SettingsForm<'domain'>
  metadataForm: SettingsForm<'metadata'>
  fieldsForm: SettingsForm<ProviderField>
  openIdForm: SettingsForm<keyof OpenIdInput>
  /** This and the next three reject with an `ApiError`. */
  verifyDomain(domain: string): Promise<void>
  removeDomain(domain: string): Promise<void>
  removeProvider(): Promise<void>
  setRequired(required: boolean): Promise<void>
}

function filled(value: string): Message | undefined {
  return value.trim() ? undefined : msg('Please complete this field')
}

export function createSsoAdministration(session: Session): SsoAdministration {
  const loader = createLoader(session, { load: ({ call }) => call(getSsoSettings) })

  async function change(request: Promise<unknown>): Promise<void> {
    await request
    loader.reload()
  }

  const save = (body: ProviderInput): Promise<void> =>
    change(session.call(saveIdentityProvider, { body }))

  return {
    ...loader,
    domainForm: createSettingsForm(session, {
      rules: { domain: filled },
      save: (body) => change(session.call(addSsoDomain, { body })),
    }),
    metadataForm: createSettingsForm<'metadata'>(session, { rules: { metadata: filled }, save }),
    fieldsForm: createSettingsForm<ProviderField>(session, {
      rules: {
        entity_id: filled,
        sign_in_url: (url) => filled(url) ?? validateUrl(url, msg('Sign-in URL')),
        certificate: filled,
      },
      save,
    }),
    openIdForm: createSettingsForm<keyof OpenIdInput>(session, {
      // Only the server knows whether a saved secret can stand in for an empty one.
      rules: { issuer: filled, client_id: filled, client_secret: null },
      save: (body) => change(session.call(saveOpenIdProvider, { body })),
    }),
    verifyDomain: (domain) => change(session.call(verifySsoDomain, { body: { domain } })),
    removeDomain: (domain) => change(session.call(removeSsoDomain, { query: { domain } })),
    removeProvider: () => change(session.call(removeIdentityProvider)),
    setRequired: (required) => change(session.call(requireSso, { body: { required } })),
  }
}
