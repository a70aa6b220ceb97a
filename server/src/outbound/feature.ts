import type { Feature } from '../feature.ts'
import { outboundSettings } from './settings.ts'

export const feature: Feature = { settings: outboundSettings }
