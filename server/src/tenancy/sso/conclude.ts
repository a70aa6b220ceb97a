import type { Call } from '../../platform/http/call.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../companies/company-db.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { issueAuthToken } from '../sessions/entry-tokens.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import type { UserRow } from '../sessions/tables.ts'
import { mayUseProvider, providerOf } from './domains.ts'
import { FAULTS, type Fault } from './faults.ts'
import { failureUrl, LOGIN_PATH, redirectTo, successUrl } from './redirects.ts'
import { closeRequest, findRequest } from './requests.ts'
import { restartUrl } from './restart.ts'
import type { ProviderRow } from './tables.ts'

type Reading = { email: string } | { fault: Fault }

/** What came back from an identity provider, in either protocol. */
interface Answer {
  /** Nothing if the company has no provider of this protocol. */
  theirs: ProviderRow | undefined
  requestId: string
  /** It does not even claim to answer a request. `requestId` may then name a page to go on to. */
  isUnsolicited: boolean
  read(theirs: ProviderRow): Promise<Reading>
}

async function identify(
  { db }: Services,
  theirs: ProviderRow,
  read: Reading,
): Promise<UserRow | Fault> {
  if ('fault' in read) return read.fault
  const email = normalizeEmail(read.email)
  const owner = await providerOf(db, email)
  if (owner?.company_id !== theirs.company_id) return 'account'
  const user = await findUserByEmail(db, email)
  return user && mayUseProvider(user, owner) ? user : 'account'
}

/** For the settings page, where an admin finds out what to fix. */
async function note({ db, clock }: Services, companyId: number, fault?: Fault): Promise<void> {
  const outcome = fault
    ? { last_failure: fault, last_failure_at: clock.now() }
    : { last_failure: null, last_failure_at: null, last_success_at: clock.now() }
  await forCompany(db, companyId).updateTable('sso_providers').set(outcome).execute()
}

/** Sends the person back to the page that asked, with a token or a failure. */
export async function conclude(
  call: Pick<Call, 'services' | 'reply'>,
  { theirs, requestId, isUnsolicited, read }: Answer,
): Promise<void> {
  const { services } = call
  const request =
    theirs && (await findRequest(forCompany(services.db, theirs.company_id), requestId))
  const back = new URL(request?.return_url ?? LOGIN_PATH, services.settings.publicUrl)

  await redirectTo(call, back, async () => {
    if (!theirs) return failureUrl(back, 409)
    if (!request && isUnsolicited) return restartUrl(services, theirs, requestId)
    if (!request?.verifier_hash || !(await closeRequest(services, request))) {
      return failureUrl(back, 401)
    }
    const found = await identify(services, theirs, await read(theirs))
    const isRefused = typeof found === 'string'
    await note(services, theirs.company_id, isRefused ? found : undefined)
    if (isRefused) return failureUrl(back, FAULTS[found].status)

    const token = await issueAuthToken(services, found, {
      method: 'sso',
      keepLogin: request.keep_login,
      verifierHash: request.verifier_hash,
    })
    return successUrl(back, token)
  })
}
