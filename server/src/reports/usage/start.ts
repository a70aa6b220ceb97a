import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { repeat } from '../../platform/jobs/repeat.ts'
import type { Start } from '../../platform/services/services.ts'
import { countDaily } from './count.ts'

export const startUsage: Start = (services) =>
  repeat(services.log, 'Counting usage', HOUR, (signal) => countDaily(services, signal), {
    waitsFirst: true,
  })
