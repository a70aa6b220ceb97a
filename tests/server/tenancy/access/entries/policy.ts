import * as api from '../../../../../src/contract/api/policy.ts'
import { WHO, type Entry } from '../entry.ts'

const params = { provider: 2_000_000_000, part: 'autopilot' }

export const entries: Entry[] = [
  [api.getProviderPolicy, WHO.anyManager],
  [api.setProviderPolicy, WHO.anyManager],
  [api.listPolicyExceptions, WHO.anyTechnician],
  [api.previewImpact, WHO.anyManager],
  [api.getCompanyPolicy, WHO.readers],
  [api.listInherited, WHO.readers],
  [api.addPolicyException, WHO.admins, { params }],
  [api.removePolicyException, WHO.admins, { params }],
]
