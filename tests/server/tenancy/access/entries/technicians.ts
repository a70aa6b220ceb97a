import * as keys from '../../../../../src/contract/api/api-keys.ts'
import * as applications from '../../../../../src/contract/api/provider-applications.ts'
import * as api from '../../../../../src/contract/api/technicians.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [api.listCustomerGroups, WHO.anyTechnician, { scope: 'customers:read' }],
  [api.createCustomerGroup, WHO.anyManager],
  [api.renameCustomerGroup, WHO.anyManager],
  [api.deleteCustomerGroup, WHO.anyManager],
  [api.setCustomerGroup, WHO.anyManager, { scope: 'customers:write' }],
  [api.listTechnicians, WHO.anyManager],
  [api.inviteTechnician, WHO.anyManager],
  [api.revokeTechnicianInvitation, WHO.anyManager],
  [api.setTechnicianAccess, WHO.anyManager],
  [api.removeTechnician, WHO.anyManager],

  [keys.listApiKeys, WHO.anyStaff],
  [keys.createApiKey, WHO.anyStaff],
  [keys.revokeApiKey, WHO.anyStaff],

  [applications.getProviderApplication, WHO.anyStaff],
  [applications.applyAsProvider, WHO.anyOwner],
  [applications.withdrawProviderApplication, WHO.anyOwner],
  [applications.listProviderApplications, WHO.operator],
  [applications.approveProvider, WHO.operator],
  [applications.declineProvider, WHO.operator],
]
