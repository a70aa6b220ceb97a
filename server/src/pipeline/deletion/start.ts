import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { repeat } from '../../platform/jobs/repeat.ts'
import type { Start } from '../../platform/services/services.ts'
import { deleteDueCompanies } from './delete-company.ts'

export const startDeletion: Start = (services) =>
  repeat(services.log, 'Deleting companies', 15 * MINUTE, (signal) =>
    deleteDueCompanies(services, signal),
  )
