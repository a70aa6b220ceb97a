import * as api from '../../../../../src/contract/api/technicians.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [api.listCustomerGroups, WHO.anyTechnician, { scope: 'customers:read' }],
  [api.createCustomerGroup, WHO.anyManager],
  [api.renameCustomerGroup, WHO.anyManager],
  [api.deleteCustomerGroup, WHO.anyManager],
  [api.setCustomerGroup, WHO.anyManager, { scope: 'customers:write' }],
]
