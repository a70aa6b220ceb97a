import { msg } from '../../../../src/contract/i18n/message.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { operatorCompanyId } from '../operator/account.ts'
import { dependsOn, nameDependents } from '../providers/dependence.ts'

/** Why a company may not be deleted by its own admin or, if one is named, by that provider. */
export async function obstacleToDeletion(
  db: CompanyDb,
  providerId: number | null,
): Promise<Refusal | undefined> {
  if ((await operatorCompanyId(db)) === db.companyId) {
    return new Refusal(
      409,
      'operator',
      msg('The company of this server’s operator cannot be deleted'),
    )
  }
  if (providerId !== null && !(await dependsOn(db, db.companyId, providerId))) {
    const reason = msg('This company has an admin or another provider, so you cannot delete it')
    return new Refusal(409, 'has_admin', reason)
  }
  const names = await nameDependents(db, db.companyId)
  if (names) {
    const reason = msg(
      'Nobody else could enter these customers. Hand them over or delete them first: {names}',
      { names },
    )
    return new Refusal(409, 'has_customers', reason)
  }
  const subscription = await db
    .selectFrom('cloud_accounts')
    .select('state')
    .where('state', '=', 'active')
    .executeTakeFirst()
  const reason = msg('Cancel the marketplace subscription first, or it would still be charged')
  return subscription && new Refusal(409, 'subscribed', reason)
}
