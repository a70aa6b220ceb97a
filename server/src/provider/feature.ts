import { getGeolocation } from '../../../src/core/wire/geolocation.ts'
import { checkOrigin } from '../../../src/core/wire/origin-check.ts'
import { getProvider } from '../../../src/core/wire/provider.ts'
import type { Feature } from '../feature.ts'
import { isOriginAllowed } from '../http/origins.ts'
import { route } from '../http/route.ts'
import { VERSION } from '../version.ts'
import { countries } from './countries.ts'
import { providerSettings } from './settings.ts'

/** What a page asks before anyone has signed in. */
export const feature: Feature = {
  settings: providerSettings,
  routes: [
    route(getProvider, { access: 'public' }, ({ services }) => ({
      ...services.settings.read(providerSettings),
      // The server sends no mail, so an account works at once.
      mail_confirmation: false,
    })),

    route(checkOrigin, { access: 'public', anyOrigin: true }, ({ services, request, caller }) => ({
      allowed: isOriginAllowed(services, request, caller),
      version: VERSION,
    })),

    route(getGeolocation, { access: 'public' }, async ({ services, ip }) => {
      const countryOf = await services.use(countries)
      return { ip, country: countryOf(ip) }
    }),
  ],
}
