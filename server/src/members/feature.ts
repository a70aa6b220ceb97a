import type { Feature } from '../feature.ts'
import { memberRoutes } from './members.ts'
import { ownAccountRoutes } from './own-account.ts'

export const feature: Feature = { routes: [...memberRoutes, ...ownAccountRoutes] }
