import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import type { JobKind } from '../../platform/jobs/kind.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import { limit, RULES } from '../../platform/rate-limits/limit.ts'
import type { Services, Stop } from '../../platform/services/services.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import type { UserRow } from '../sessions/tables.ts'

interface MailRequest {
  email?: string
  redirect_url?: string
}

interface RequestedMail {
  /** Does the same work for every address, so its timing tells nothing about accounts. */
  request(call: Pick<Call, 'services' | 'ip'>, request: MailRequest): Promise<{ success: true }>
  start(services: Services): Stop
}

/**
 * Mail that anyone can ask to have sent to an address. The account is looked up later, in a job;
 * `answer` runs only if there is one, with a transaction as its `db`.
 */
export function requestedMail(
  name: string,
  answer: (services: Services, user: UserRow, redirectUrl?: string) => Promise<void>,
): RequestedMail {
  const kind: JobKind<Required<Pick<MailRequest, 'email'>> & MailRequest> = {
    name,
    concurrency: 1,
    timeoutMs: 60_000,
    maxAttempts: 8,
    run: ({ email, redirect_url }, { services }) =>
      services.db.transaction().execute(async (db) => {
        const user = await findUserByEmail(db, email)
        if (user) await answer({ ...services, db }, user, redirect_url)
      }),
  }

  return {
    async request(call, { email: typed = '', redirect_url }) {
      checkFields({ email: validateEmail(typed) })
      const email = normalizeEmail(typed)
      // Each kind has its own count, or requests that mail nothing would use up those that do.
      await limit(call, { ...RULES.recovery, name }, email)
      await call.services.use(jobQueue).enqueue(call.services.db, kind, { email, redirect_url })
      return { success: true }
    },
    start: (services) => services.use(jobQueue).work(kind),
  }
}
