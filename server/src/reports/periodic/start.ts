import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { repeat } from '../../platform/jobs/repeat.ts'
import type { Start } from '../../platform/services/services.ts'
import { sendDueReports } from './send.ts'

export const startReports: Start = (services) =>
  repeat(
    services.log,
    'Sending reports',
    15 * MINUTE,
    (signal) => sendDueReports(services, signal),
    {
      waitsFirst: true,
    },
  )
