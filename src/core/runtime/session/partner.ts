import { validateToken } from '../../../contract/api/sign-in.ts'
import { msg } from '../../../contract/i18n/message.ts'
import { abortedError, ApiError, toApiError } from '../client/error.ts'
import { userOf } from './sign-in.ts'
import { exchangeToken } from './token-entry.ts'
import type { Session } from './types.ts'

const TIMEOUT_MS = 60_000

/** What the host threw is never passed on: it may quote a key. */
function callGetToken({ $settings, environment }: Session, signal: AbortSignal): Promise<string> {
  const { getToken, company } = $settings.get()
  return new Promise((resolve, reject) => {
    const cancelTimeout = environment.clock.after(TIMEOUT_MS, settle)

    function settle(token?: unknown): void {
      cancelTimeout()
      signal.removeEventListener('abort', settle)
      if (signal.aborted) return reject(abortedError())
      if (typeof token === 'string' && token) return resolve(token)
      reject(
        new ApiError('get_token_failed', msg('This page could not get a token from its provider')),
      )
    }

    if (signal.aborted) return settle()
    signal.addEventListener('abort', settle)
    new Promise((answer) => answer(getToken?.({ company }))).then(settle, () => settle())
  })
}

function hasEnded(session: Session, token: string): Promise<boolean> {
  return session.call(validateToken, { token }).then(
    () => false,
    (error: unknown) => toApiError(error).status === 401,
  )
}

/** Signs in with a fresh token from the host's `getToken`, in place of the current one if any. */
export async function askPartner(session: Session, signal: AbortSignal): Promise<void> {
  const { users } = session
  const { company } = session.$settings.get()
  const old = users.get()?.token
  const isOutdated = (): boolean => signal.aborted || users.get()?.token !== old
  try {
    const oneTime = await callGetToken(session, signal)
    const { user, token } = await exchangeToken(session, oneTime, { isMsp: true, company }, signal)
    if (isOutdated()) return
    const { assistant, impersonated_company: shown } = users.get() ?? {}
    const impersonated_company = user.supervised_customers?.find(({ id }) => id === shown?.id)
    const entered = userOf(session, user, token, { isMsp: true, keepLogin: true })
    users.save({ ...entered, impersonated_company, ...(assistant && { assistant }) })
  } catch (error) {
    // A token that is still good stays in use while the renewal is tried again.
    if (old && !isOutdated() && (await hasEnded(session, old)) && !isOutdated()) {
      users.clear()
      void session.check()
    } else if (old) {
      session.report(toApiError(error))
    }
    throw error
  }
}
