import type { Session } from '../session/types.ts'
import type { SessionUser } from '../session/user.ts'

// These only choose what to offer. The server decides what is allowed.

/** The company's own admin, in person: may manage users and keys. */
export function isOwner(user: SessionUser | undefined): boolean {
  return user?.role === 'admin' && !user.isMsp && !user.impersonated_company?.technician_role
}

/** Anyone but a read-only technician or MSP session: may upload logs, and load or remove sample data. */
export function mayWrite(user: SessionUser | undefined): boolean {
  const isReadOnly = user?.impersonated_company?.technician_role === 'read_only'
  return user !== undefined && !user.msp?.read_only && !isReadOnly
}

/** May change the company's details and collectors, upload lists, delete uploads and read the audit log. */
export function mayAdminister(user: SessionUser | undefined): boolean {
  const visiting = user?.impersonated_company?.technician_role
  return visiting
    ? visiting === 'admin'
    : user?.role === 'admin' || user?.role === 'customer_manager'
}

/** The same, in person: may see and rotate the collector key. */
export function mayHoldKey(user: SessionUser | undefined): boolean {
  return mayAdminister(user) && !user?.isMsp
}

/** An admin or a customer manager, in person and in their own company: may manage its origins. */
export function isStaff(user: SessionUser | undefined, companyId: number | undefined): boolean {
  return mayAdminister(user) && !user?.isMsp && user?.company.id === companyId
}

/** One of a provider's people, at a customer. */
export function isVisiting({ $user, $company }: Session): boolean {
  const user = $user.get()
  return user !== undefined && (user.isMsp || user.company.id !== $company.get()?.id)
}
