import { sql } from 'kysely'
import type { NewAccount, SignUpHook } from '../../tenancy/access/sign-up-hooks.ts'

/** A company's first admin is mailed its alerts, unless someone already is. */
async function alertFirstAdmin({ transaction: db, userId }: NewAccount): Promise<void> {
  const admins = await db
    .selectFrom('users')
    .select('id')
    .where('role', '=', 'admin')
    .limit(2)
    .execute()
  if (admins.length !== 1 || admins[0]?.id !== userId) return
  const recipients = [userId]
  await db
    .insertInto('alert_settings')
    .values({ company_id: db.companyId, recipients, lowest_severity: 'low' })
    .onConflict((conflict) =>
      conflict
        .column('company_id')
        .doUpdateSet({ recipients })
        .where(sql<boolean>`cardinality(alert_settings.recipients) = 0`),
    )
    .execute()
}

export const alertsSignUp: SignUpHook = { created: alertFirstAdmin, joined: alertFirstAdmin }
