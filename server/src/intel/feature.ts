import type { Feature } from '../feature.ts'
import { jobQueue } from '../jobs/queue.ts'
import { allowRoutes } from './allow-routes.ts'
import { ownIndicatorRoutes } from './own-indicators.ts'
import { pastJob } from './past-job.ts'
import { intelSettings } from './room.ts'
import { sourceList } from './source-list.ts'

export const feature: Feature = {
  routes: [sourceList, ...ownIndicatorRoutes, ...allowRoutes],
  settings: intelSettings,
  start: (services) => services.use(jobQueue).work(pastJob),
}
