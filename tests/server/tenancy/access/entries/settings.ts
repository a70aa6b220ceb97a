import { listAuditEntries } from '../../../../../src/contract/api/audit-log.ts'
import * as billing from '../../../../../src/contract/api/billing.ts'
import * as company from '../../../../../src/contract/api/company-settings.ts'
import * as members from '../../../../../src/contract/api/members.ts'
import { getOriginListing } from '../../../../../src/contract/api/origin-listing.ts'
import * as account from '../../../../../src/contract/api/own-account.ts'
import { getUser, updateUser } from '../../../../../src/contract/api/user.ts'
import { WHO, type Entry } from '../entry.ts'

const OWN = { params: { id: 'self' } }

export const entries: Entry[] = [
  [getUser, WHO.anySession, OWN],
  [updateUser, WHO.anyPerson, OWN],
  [members.getMember, WHO.anyPerson, OWN],
  [members.listMembers, WHO.owners],
  [members.setMemberRole, WHO.owners],
  [members.removeMember, WHO.owners],
  [account.changePassword, WHO.anyPerson],
  [account.getOwnAddress, WHO.anyPerson],
  [account.requestAddressChange, WHO.anyPerson],
  [account.cancelAddressChange, WHO.anyPerson],
  [account.getOwnDeparture, WHO.anyPerson],
  [account.deleteOwnAccount, WHO.anyPerson],
  [account.joinCompany, WHO.anyPerson],
  [account.listSessions, WHO.anyPerson],
  [account.endSession, WHO.anyPerson],
  [account.endOtherSessions, WHO.anyPerson],
  [company.getCompany, WHO.readers],
  [company.updateCompany, WHO.admins],
  [company.getCollectorKey, WHO.adminsInPerson, { scope: 'collectors:write' }],
  [company.rotateCollectorKey, WHO.adminsInPerson],
  [company.getAllowedOrigins, WHO.staff],
  [company.setAllowedOrigins, WHO.staff],
  [getOriginListing, WHO.anyStaff],
  [listAuditEntries, WHO.admins],
  [billing.getBilling, WHO.readers],
  [billing.requestUpgrade, WHO.admins],
  [billing.withdrawUpgradeRequest, WHO.admins],
]
