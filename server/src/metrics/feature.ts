import type { Feature } from '../feature.ts'
import { metricsSettings } from './settings.ts'

export const feature: Feature = { settings: metricsSettings }
