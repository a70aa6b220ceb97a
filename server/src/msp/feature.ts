import type { Feature } from '../feature.ts'
import { consentRoutes } from './consent.ts'
import { customerRoutes } from './customers.ts'
import { overviewRoute } from './overview.ts'
import { partnerRoutes } from './partner-api.ts'
import { keyRoutes } from './partner-key.ts'
import { requestRoutes } from './requests.ts'

export const feature: Feature = {
  routes: [
    ...customerRoutes,
    overviewRoute,
    ...requestRoutes,
    ...consentRoutes,
    ...keyRoutes,
    ...partnerRoutes,
  ],
}
