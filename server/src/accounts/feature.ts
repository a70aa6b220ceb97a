import type { Feature } from '../feature.ts'
import { signInRoutes } from './sign-in.ts'
import { signUpRoute } from './sign-up.ts'
import { userRoutes } from './users.ts'

export const feature: Feature = { routes: [signUpRoute, ...signInRoutes, ...userRoutes] }
