import type { Feature } from '../feature.ts'
import { auditLogRoute } from './audit-log.ts'
import { companyRoutes } from './routes.ts'
import { companySettings } from './settings.ts'

export const feature: Feature = {
  settings: companySettings,
  routes: [...companyRoutes, auditLogRoute],
}
