import type { Feature } from '../feature.ts'
import { pullRoutes } from './pulls.ts'
import { routes } from './routes.ts'

export const feature: Feature = { routes: [...routes, ...pullRoutes] }
