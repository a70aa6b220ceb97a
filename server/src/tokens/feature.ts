import type { Feature } from '../feature.ts'
import { exchangeRoute } from './exchange.ts'

export const feature: Feature = { routes: [exchangeRoute] }
