import { msg } from '../../../../src/contract/i18n/message.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { obstacleToDeletion } from '../departures/obstacles.ts'
import { lastAdmin, lastManager } from '../members/roles.ts'
import type { UserRow } from '../sessions/tables.ts'

export interface Standing {
  /** The company's admin and its only user. */
  alone: boolean
  toDeleting?: Refusal
  toJoining?: Refusal
}

/** What keeps someone from deleting their account, and from taking it to another company. */
export async function standingOf(db: CompanyDb, user: UserRow): Promise<Standing> {
  const others = db.selectFrom('users').where('id', '<>', user.id)
  const isLastAdmin =
    user.role === 'admin' && (await countRows(others.where('role', '=', 'admin'))) === 0
  const alone = isLastAdmin && (await countRows(others)) === 0

  if (await countRows(db.selectFrom('operator_account').where('user_id', '=', user.id))) {
    const reason = msg(
      'You are this server’s operator. Name another with “sonde make-operator” first',
    )
    const obstacle = new Refusal(409, 'operator', reason)
    return { alone, toDeleting: obstacle, toJoining: obstacle }
  }
  if (alone) {
    const reason = msg(
      'You are the company’s only user. Delete the company, and your account goes with it',
    )
    const toDeleting = new Refusal(422, 'only_user', reason)
    return { alone, toDeleting, toJoining: await obstacleToDeletion(db, null) }
  }
  const obstacle = isLastAdmin ? lastAdmin() : await lastManager(db, user)
  return { alone, toDeleting: obstacle, toJoining: obstacle }
}
