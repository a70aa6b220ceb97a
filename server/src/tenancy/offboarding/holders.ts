import { sql } from 'kysely'
import { MANAGERS_KINDS, type OffboardingKind } from '../../../../src/contract/rules/offboarding.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import { forbidden } from '../../platform/http/refusal.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import type { Caller } from '../sessions/caller.ts'

/** A signed-in call is one. A call with the partner key names its `provider`. */
type Holder = { company: { id: number } } & (
  { caller: Caller } | { provider: { id: number; name: string } }
)

/** Over `holders` and `supervisions`. A group's role comes before the one for all customers. */
const IS_ADMIN_TECHNICIAN = sql`'admin' is not distinct from (
  select held.role from ${tableAcrossCompanies('technician_roles', 'held')}
  where held.user_id = holders.user_id and (held.group_id is null or held.group_id = supervisions.group_id)
  order by held.group_id nulls last limit 1
)`

/** Over `holders`. A provider that has no customer manager left has no access either. */
export const HAS_LOST_ACCESS = sql<boolean>`not case
  when holders.provider_id is null then exists (
    select from ${tableAcrossCompanies('users')}
    where (users.company_id, users.id) = (holders.company_id, holders.user_id)
      and (role = 'customer_manager' or role = 'admin' and holders.kind <> all(${sql.lit(`{${MANAGERS_KINDS.join()}}`)}::text[]))
  )
  else exists (
    select from ${tableAcrossCompanies('supervisions')}
    join ${tableAcrossCompanies('users')} on users.company_id = manager_company_id
    where (supervisions.company_id, manager_company_id) = (holders.company_id, holders.provider_id)
      and role = 'customer_manager' 
      and (users.id = coalesce(holders.user_id, users.id) or ${IS_ADMIN_TECHNICIAN})
  )
end`

/** Held to the transaction's end, so that an offboarding misses nothing that is being set up. */
export async function lockHolders(transaction: CompanyDb): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext('holders'), ${transaction.companyId})`.execute(
    transaction,
  )
}

export async function forgetHolders(
  db: CompanyDb,
  kind: OffboardingKind,
  items: string[],
): Promise<void> {
  await db
    .deleteFrom('holders')
    .where('kind', '=', kind)
    .where(sql<boolean>`item = any(${items}::text[])`)
    .execute()
}

function identify(holder: Holder): {
  user_id: number | null
  provider_id: number | null
  name: string
} {
  if ('provider' in holder) {
    return { user_id: null, provider_id: holder.provider.id, name: holder.provider.name }
  }
  const { caller, company } = holder
  const { msp, home, userId, label } = caller
  if (msp) return { user_id: null, provider_id: msp.companyId, name: msp.name }
  return { user_id: userId, provider_id: home.id === company.id ? null : home.id, name: label }
}

/** A call is admitted before its body arrives, so its caller may have lost their access since. */
async function insert(
  transaction: CompanyDb,
  holder: Holder,
  kind: OffboardingKind,
  item: string,
): Promise<void> {
  const added = await transaction
    .insertInto('holders')
    .values({ company_id: transaction.companyId, kind, item, ...identify(holder) })
    .onConflict((conflict) => conflict.doNothing())
    .returning(HAS_LOST_ACCESS.as('isLate'))
    .executeTakeFirst()
  if (added?.isLate) throw forbidden()
}

/**
 * The caller has set the thing up, or replaced it, and nobody else holds it now. Call it in the
 * change's transaction, before any row that exists is changed: an offboarding locks in that order.
 */
export async function setHolder(
  transaction: Database,
  holder: Holder,
  kind: OffboardingKind,
  item: string | number = '',
): Promise<void> {
  const db = forCompany(transaction, holder.company.id)
  await lockHolders(db)
  await forgetHolders(db, kind, [String(item)])
  await insert(db, holder, kind, String(item))
}

/** The caller is about to be shown a secret. Call it after reading that, outside a transaction. */
export async function addHolder(
  database: Database,
  holder: Holder,
  kind: OffboardingKind,
  item = '',
): Promise<void> {
  const db = forCompany(database, holder.company.id)
  const { user_id, provider_id } = identify(holder)
  const known = await db
    .selectFrom('holders')
    .select('kind')
    .where(({ and }) => and({ kind, item }))
    .where('user_id', 'is not distinct from', user_id)
    .where('provider_id', 'is not distinct from', provider_id)
    .executeTakeFirst()
  if (known) return
  await db.inTransaction(async (transaction) => {
    await lockHolders(transaction)
    await insert(transaction, holder, kind, item)
  })
}
