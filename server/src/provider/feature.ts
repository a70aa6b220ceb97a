import { getGeolocation } from '../../../src/core/wire/geolocation.ts'
import { getProvider } from '../../../src/core/wire/provider.ts'
import type { Feature } from '../feature.ts'
import { route } from '../http/route.ts'
import { sendsMail } from '../mail/settings.ts'
import { countries } from './countries.ts'
import { providerSettings } from './settings.ts'

/** What a page asks before anyone has signed in. */
export const feature: Feature = {
  settings: providerSettings,
  routes: [
    route(getProvider, { access: 'public' }, ({ services }) => ({
      ...services.settings.read(providerSettings),
      mail_confirmation: sendsMail(services),
    })),

    route(getGeolocation, { access: 'public' }, async ({ services, ip }) => {
      const countryOf = await services.use(countries)
      return { ip, country: countryOf(ip) }
    }),
  ],
}
