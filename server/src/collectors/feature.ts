import type { Feature } from '../feature.ts'
import { apiRoutes } from './api/routes.ts'
import { linkRoutes } from './appliances/link.ts'
import { applianceRoutes } from './appliances/routes.ts'
import { diagnosticsRoute } from './diagnostics.ts'
import { routes } from './routes.ts'

export const feature: Feature = {
  routes: [...routes, diagnosticsRoute, ...applianceRoutes, ...linkRoutes, ...apiRoutes],
}
