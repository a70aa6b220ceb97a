import {
  getRequirement,
  setRequirement,
  type Requirement,
} from '../../../contract/api/second-factor.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'

interface RequirementSetting extends Loader<Requirement> {
  /** Rejects with an `ApiError`. */
  setRequired(required: boolean): Promise<void>
}

export function createRequirement(session: Session): RequirementSetting {
  const loader = createLoader(session, { load: ({ call }) => call(getRequirement) })
  return {
    ...loader,
    async setRequired(required) {
      await session.call(setRequirement, { body: { required } })
      loader.reload()
    },
  }
}
