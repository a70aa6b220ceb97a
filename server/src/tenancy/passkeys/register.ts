import type { Attestation, CreationOptions } from '../../../../src/contract/api/passkeys.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validatePasskeyName } from '../../../../src/contract/rules/passkeys.ts'
import { checkFields, Refusal } from '../../platform/http/refusal.ts'
import { providerSettings } from '../../platform/settings/branding.ts'
import { isOriginAllowed, isProvidersOrigin } from '../access/origins.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { createBackupCodes } from '../second-factor/backup-codes.ts'
import { changeFactors } from '../second-factor/change.ts'
import type { UserRow } from '../sessions/tables.ts'
import { issueChallenge, spendChallenge } from './challenges.ts'
import { checkEligible } from './eligibility.ts'
import { relyingPartyOf, type PageCall, type RelyingParty } from './relying-party.ts'

const MAX_PASSKEYS = 20

function notAccepted(): Refusal {
  return new Refusal(422, 'invalid_passkey', msg('The passkey was not accepted. Please try again'))
}

/** Refuses if there is no room for another. */
async function ownPasskeys(
  db: CompanyDb,
  userId: number,
): Promise<{ credential_id: string; origin: string }[]> {
  const own = await db
    .selectFrom('passkeys')
    .select(['credential_id', 'origin'])
    .where('user_id', '=', userId)
    .execute()
  if (own.length < MAX_PASSKEYS) return own
  const reason = msg('You can have at most {max} passkeys. Remove one first', { max: MAX_PASSKEYS })
  throw new Refusal(409, 'too_many_passkeys', reason)
}

/** Refuses unless a passkey that is made on the calling page could sign the person in there. */
export async function checkPage(call: PageCall, user: UserRow): Promise<RelyingParty> {
  const { services, request } = call
  const party = relyingPartyOf(call)
  await checkEligible(services, user, party)
  if (isOriginAllowed(services, request) || (await isProvidersOrigin(services, request))) {
    return party
  }
  const reason = msg('This site cannot show the login, so a passkey would be of no use here')
  throw new Refusal(409, 'passkeys_unavailable', reason)
}

export async function offerPasskey(
  { services }: PageCall,
  user: UserRow,
  party: RelyingParty,
): Promise<CreationOptions> {
  const own = await ownPasskeys(forCompany(services.db, user.company_id), user.id)
  const { creationOptions } = await import('./webauthn.ts')
  return creationOptions({
    party,
    user,
    brand: services.settings.read(providerSettings).name,
    challenge: await issueChallenge(services, party, user),
    existing: own.filter((row) => row.origin === party.origin).map((row) => row.credential_id),
  })
}

/** Resolves to new codes, or to none if the person has some left. */
async function ensureBackupCodes(db: CompanyDb, userId: number): Promise<string[]> {
  const { codes, hashes: backup_hashes } = createBackupCodes(userId)
  const stored = await db
    .insertInto('second_factors')
    .values({ company_id: db.companyId, user_id: userId, backup_hashes })
    .onConflict((conflict) =>
      conflict
        .columns(['company_id', 'user_id'])
        .doUpdateSet({ backup_hashes })
        .where((row) => row(row.fn('cardinality', ['second_factors.backup_hashes']), '=', 0)),
    )
    .returning('user_id')
    .executeTakeFirst()
  return stored ? codes : []
}

/** Resolves to the backup codes that came with it, if any did. */
export async function storePasskey(
  call: PageCall,
  user: UserRow,
  { name: typed, credential }: { name: string; credential: Attestation },
): Promise<string[]> {
  const { services } = call
  checkFields({ name: validatePasskeyName(typed) })
  const party = await checkPage(call, user)
  const { readAttestation } = await import('./webauthn.ts')
  const isAsked = await spendChallenge(services, credential.response.clientDataJSON, party, user)
  const key = isAsked && (await readAttestation(party, credential))
  if (!key || key.credential_id !== credential.id) throw notAccepted()

  const details = { name: typed.trim(), origin: party.origin }
  return changeFactors(call, user, async (db, report) => {
    await ownPasskeys(db, user.id)
    const owner = { company_id: user.company_id, user_id: user.id }
    await db
      .insertInto('passkeys')
      .values({ ...owner, ...key, ...details, created_at: services.clock.now() })
      .onConflict((conflict) => conflict.column('credential_id').doNothing())
      .returning('id')
      .executeTakeFirstOrThrow(notAccepted)
    const sentence = msg('The passkey “{name}” was added to your account, for {origin}.', details)
    await report('passkey_added', sentence, details)
    return ensureBackupCodes(db, user.id)
  })
}
