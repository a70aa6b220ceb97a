import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import { notFound, Refusal } from '../../platform/http/refusal.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import type { UserRow } from '../sessions/tables.ts'

/** Changes to one company's people are serialised across processes: two admins cannot demote each other. */
export function changeMember<Result>(
  db: CompanyDb,
  userId: number,
  change: (transaction: CompanyDb, member: UserRow, isLastAdmin: boolean) => Promise<Result>,
): Promise<Result> {
  return db.inTransaction(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtext('members'), ${db.companyId})`.execute(
      transaction,
    )
    const users = transaction.selectFrom('users').selectAll()
    const member = await users.where('id', '=', userId).executeTakeFirstOrThrow(notFound)
    const otherAdmin = await users
      .where('role', '=', 'admin')
      .where('id', '<>', userId)
      .limit(1)
      .executeTakeFirst()
    return change(transaction, member, member.role === 'admin' && !otherAdmin)
  })
}

/** The refusal, if this member is the provider's only customer manager. */
export async function lastManager(db: CompanyDb, member: UserRow): Promise<Refusal | undefined> {
  const managers = db.selectFrom('users').where('role', '=', 'customer_manager')
  if (member.role !== 'customer_manager' || (await countRows(managers)) > 1) return undefined
  const reason = msg('A provider needs a customer manager. Make someone else one first')
  return new Refusal(422, 'last_manager', reason)
}

export function lastAdmin(): Refusal {
  const reason = msg('A company needs an admin. Make someone else an admin first')
  return new Refusal(422, 'last_admin', reason)
}

/** Refuses what would take a role that an admin may not take. */
export function checkMayLoseRole(member: UserRow, isLastAdmin: boolean): void {
  if (member.role === 'customer_manager') {
    const reason = msg(
      'Only another customer manager or the server’s operator can change or remove a customer manager',
    )
    throw new Refusal(403, 'forbidden', reason)
  }
  if (isLastAdmin) throw lastAdmin()
}
