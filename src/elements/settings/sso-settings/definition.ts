import type { ElementDefinition } from '../../runtime/definition.ts'

/** Lets a company's admin set up single sign-on by SAML or OpenID Connect: mail domains and the identity provider. */
export const definition: ElementDefinition = {
  tag: 'sonde-sso-settings',
  needsSession: true,
  view: () => import('./view.tsx'),
}
