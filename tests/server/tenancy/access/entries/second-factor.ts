import * as wire from '../../../../../src/contract/api/second-factor.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [wire.getSecondFactor, WHO.anyPerson],
  [wire.beginEnrolment, WHO.anyPerson],
  [wire.confirmEnrolment, WHO.anyPerson],
  [wire.replaceBackupCodes, WHO.anyPerson],
  [wire.turnOffSecondFactor, WHO.anyPerson],
  [wire.beginFirstEnrolment, WHO.anyone],
  [wire.confirmFirstEnrolment, WHO.anyone],
  [wire.getRequirement, WHO.staff],
  [wire.setRequirement, WHO.staff],
]
