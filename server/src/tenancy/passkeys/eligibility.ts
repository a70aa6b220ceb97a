import { msg } from '../../../../src/contract/i18n/message.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../companies/company-db.ts'
import { trustsOrigin } from '../second-factor/trusted-origin.ts'
import type { UserRow } from '../sessions/tables.ts'
import { readEnforcement } from '../sso/enforce.ts'
import type { RelyingParty } from './relying-party.ts'

/** Asked when a passkey is made and each time it is used, since either answer can change. */
export async function checkEligible(
  services: Services,
  user: UserRow,
  { origin }: RelyingParty,
): Promise<void> {
  const db = forCompany(services.db, user.company_id)
  const company = await db
    .selectFrom('companies')
    .select('allowed_origins')
    .where('id', '=', user.company_id)
    .executeTakeFirstOrThrow()
  if (!trustsOrigin(services, company, origin)) {
    const reason = msg('Your company does not allow passkeys on {origin}', { origin })
    throw new Refusal(409, 'passkeys_unavailable', reason)
  }
  if ((await readEnforcement(db))(user)) {
    const reason = msg('Your company requires single sign-on, so a passkey cannot sign you in')
    throw new Refusal(409, 'sso_required', reason)
  }
}
