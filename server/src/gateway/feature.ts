import type { Feature } from '../feature.ts'
import { routes } from './routes.ts'
import { gatewayServer } from './server.ts'
import { gatewaySettings } from './settings.ts'

export const feature: Feature = {
  routes,
  settings: gatewaySettings,
  start: (services) => services.use(gatewayServer).start(),
}
