import type { Feature } from '../feature.ts'
import { companySettings } from './settings.ts'

export const feature: Feature = { settings: companySettings }
