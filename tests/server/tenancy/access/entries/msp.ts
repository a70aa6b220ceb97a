import {
  getCustomerHealth,
  getCustomerOverview,
} from '../../../../../src/contract/api/customer-overview.ts'
import * as customers from '../../../../../src/contract/api/customers.ts'
import * as partner from '../../../../../src/contract/api/partner.ts'
import * as supervision from '../../../../../src/contract/api/supervision.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [customers.listCustomers, WHO.anyTechnician, { scope: 'customers:read' }],
  [getCustomerOverview, WHO.anyTechnician, { scope: 'customers:read' }],
  [getCustomerHealth, WHO.anyTechnician, { scope: 'customers:read' }],
  [customers.addCustomer, WHO.anyManager, { scope: 'customers:write' }],
  [customers.inviteFirstAdmin, WHO.anyManager, { scope: 'customers:write' }],
  [customers.releaseCustomer, WHO.anyManager, { scope: 'customers:write' }],
  [customers.listSentRequests, WHO.anyManager],
  [customers.requestSupervision, WHO.anyManager],
  [customers.withdrawRequest, WHO.anyManager],
  [customers.getPartnerKey, WHO.anyManager],
  [customers.createPartnerKey, WHO.anyManager],
  [customers.revokePartnerKey, WHO.anyManager],

  [supervision.getSupervision, WHO.owners],
  [supervision.acceptSupervision, WHO.owners],
  [supervision.declineSupervision, WHO.owners],
  [supervision.endSupervision, WHO.owners],

  [partner.listPartnerCompanies, WHO.keyHolders],
  [partner.createPartnerCompany, WHO.keyHolders, { body: { company: { name: 'Test Customer' } } }],
  [partner.revokeTechnician, WHO.keyHolders, { body: { technician: 'Test Technician' } }],
  [partner.getCustomerCollectorKey, WHO.keyHolders],
  [partner.createProviderToken, WHO.keyHolders, { body: { technician: 'Test Technician' } }],
  [partner.createMspToken, WHO.keyHolders, { body: { technician: 'Test Technician' } }],
]
