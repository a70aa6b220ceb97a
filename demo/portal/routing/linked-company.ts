import { getCompany, impersonate, type Session } from '../../../src/core/index.ts'

/** A provider's alert links to a page of one customer, which is shown once someone signs in. */
export function showLinkedCompany(session: Session, companyId: string): void {
  const stop = session.$status.subscribe((status) => {
    if (status !== 'signed-in') return
    queueMicrotask(() => stop())
    session.call(getCompany, { params: { companyId } }).then(
      (company) => {
        if (company.id === session.$user.get()?.company.id) return
        impersonate(session, company.id, [company])
      },
      // Whoever does not reach it stays at their own company.
      () => undefined,
    )
  })
}
