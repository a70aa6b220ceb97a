import type { Feature } from '../feature.ts'
import { drainSettings } from './drain.ts'

export const feature: Feature = { settings: drainSettings }
