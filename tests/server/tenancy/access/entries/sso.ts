import * as settings from '../../../../../src/contract/api/sso-settings.ts'
import * as signIn from '../../../../../src/contract/api/sso-sign-in.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [signIn.startSso, WHO.anyone],
  [signIn.startRequiredSso, WHO.anyone],
  [signIn.consumeAssertion, WHO.anyone],
  [signIn.consumeCode, WHO.anyone],
  [signIn.initiateLogin, WHO.anyone],
  [signIn.getSsoMetadata, WHO.anyone],
  [settings.getSsoSettings, WHO.owners],
  [settings.requireSso, WHO.owners],
  [settings.saveIdentityProvider, WHO.owners],
  [settings.saveOpenIdProvider, WHO.owners],
  [settings.removeIdentityProvider, WHO.owners],
  [settings.addSsoDomain, WHO.owners],
  [settings.verifySsoDomain, WHO.owners],
  [settings.removeSsoDomain, WHO.owners],
]
