import { getProvider } from '../../../src/core/wire/provider.ts'
import type { Feature } from '../feature.ts'
import { route } from '../http/route.ts'
import { sendsMail } from '../mail/settings.ts'
import { providerSettings } from './settings.ts'

/** What a page asks before anyone has signed in. */
export const feature: Feature = {
  settings: providerSettings,
  routes: [
    route(getProvider, { access: 'public' }, ({ services }) => ({
      ...services.settings.read(providerSettings),
      mail_confirmation: sendsMail(services),
    })),
  ],
}
