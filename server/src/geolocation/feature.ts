import { getGeolocation } from '../../../src/core/wire/geolocation.ts'
import type { Feature } from '../feature.ts'
import { route } from '../http/route.ts'
import { countries } from '../provider/countries.ts'
import { settingGroup, urlSetting } from '../settings/setting.ts'
import { locationService } from './service.ts'

const settings = settingGroup({ url: urlSetting('SONDE_LOCATION_URL') })

/** The visitor's country: from the operator's location service if there is one, else offline. */
export const feature: Feature = {
  settings,
  routes: [
    route(getGeolocation, { access: 'public' }, async ({ services, ip }) => {
      const { url } = services.settings.read(settings)
      const located = url ? await (await services.use(locationService))(url, ip) : null
      return { ip, ...(located ?? { country: (await services.use(countries))(ip) }) }
    }),
  ],
}
