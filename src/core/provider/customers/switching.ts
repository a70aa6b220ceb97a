import type { Session } from '../../runtime/session/types.ts'
import { impersonate, stopImpersonating } from '../../runtime/session/user-updates.ts'
import type { Company } from '../../../contract/api/user.ts'

/** Shows a company from the manager's list, or their own, in every tab of the session. */
export function switchCompany(session: Session, company: Company): void {
  const user = session.$user.get()
  if (company.id === user?.company.id) stopImpersonating(session)
  // The user's own copy carries a technician's role there.
  else impersonate(session, company.id, [...(user?.supervised_customers ?? []), company])
}
