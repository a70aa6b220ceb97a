import type { Enrolment } from '../../../../src/contract/api/second-factor.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import type { Services } from '../../platform/services/services.ts'
import { providerSettings } from '../../platform/settings/branding.ts'
import { forCompany } from '../companies/company-db.ts'
import type { UserRow } from '../sessions/tables.ts'
import { createKey, stepOf } from './authenticator.ts'
import { createBackupCodes } from './backup-codes.ts'
import { changeFactors, type Source } from './change.ts'
import { alreadyOn } from './proof.ts'
import { wrongCode } from './spend-code.ts'

export function noEnrolment(): Refusal {
  return new Refusal(409, 'no_enrolment', msg('This set-up has ended. Cancel and start again.'))
}

/** Replaces any unconfirmed key. */
export async function offerKey(services: Services, user: UserRow): Promise<Enrolment> {
  const issuer = services.settings.read(providerSettings).name
  const { enrolment, sealed } = createKey(services, user, issuer)
  await forCompany(services.db, user.company_id)
    .insertInto('second_factors')
    .values({ company_id: user.company_id, user_id: user.id, sealed_key: sealed })
    .onConflict((conflict) =>
      conflict
        .columns(['company_id', 'user_id'])
        .doUpdateSet({ sealed_key: sealed })
        .where('second_factors.last_step', 'is', null),
    )
    .returning('user_id')
    .executeTakeFirstOrThrow(alreadyOn)
  return enrolment
}

/** Turns the authenticator app on. Resolves to the new backup codes. */
export async function confirmKey(call: Source, user: UserRow, code: string): Promise<string[]> {
  const { services } = call
  const factor = await forCompany(services.db, user.company_id)
    .selectFrom('second_factors')
    .selectAll()
    .where('user_id', '=', user.id)
    .where('sealed_key', 'is not', null)
    .executeTakeFirstOrThrow(noEnrolment)
  if (factor.last_step !== null) throw alreadyOn()

  const counted = await limit(call, 'code', user.id)
  const step = stepOf(services, factor, code)
  if (step === undefined) throw wrongCode(422)
  await counted.refund()

  const { codes, hashes } = createBackupCodes(user.id)
  await changeFactors(call, user, async (db, report) => {
    await db
      .updateTable('second_factors')
      .set({ last_step: step, backup_hashes: hashes })
      .where('user_id', '=', user.id)
      .where('sealed_key', '=', factor.sealed_key)
      .where('last_step', 'is', null)
      .returning('user_id')
      .executeTakeFirstOrThrow(noEnrolment)
    await db
      .updateTable('users')
      .set({ otp_required_for_login: true })
      .where('id', '=', user.id)
      .execute()
    await report('second_factor_enabled', msg('An authenticator app was added to your account.'))
  })
  return codes
}
