import { atom, type ReadableAtom } from 'nanostores'
import { toApiError, type ApiError } from '../../runtime/client/error.ts'
import { validateEmail } from '../../../contract/rules/validation.ts'
import type { Session } from '../../runtime/session/types.ts'
import { confirmAddress, resendConfirmation } from '../../../contract/api/confirmation.ts'
import { createForm, type Form } from '../../runtime/forms/form.ts'

type ConfirmationState =
  | { status: 'confirming' }
  | { status: 'confirmed'; email: string }
  | { status: 'failed'; error: ApiError }

export interface Confirmation {
  $state: ReadableAtom<ConfirmationState>
  /** Sends each token once, however many screens ask. */
  confirm(token: string): Promise<void>
  retry(): Promise<void>
}

/** Get it with `session.shared`, since a link works only once. */
export function createConfirmation(session: Session): Confirmation {
  const $state = atom<ConfirmationState>({ status: 'confirming' })
  let confirmation_token = ''

  async function send(): Promise<void> {
    $state.set({ status: 'confirming' })
    try {
      const body = { confirmation_token }
      const { email } = await session.call(confirmAddress, { body, token: null })
      $state.set({ status: 'confirmed', email })
      // It may be the signed-in user's new address.
      if (session.$user.get()) void session.check()
    } catch (thrown) {
      const error = toApiError(thrown)
      $state.set({ status: 'failed', error })
      session.report(error)
    }
  }

  async function confirm(token: string): Promise<void> {
    if (token === confirmation_token) return
    confirmation_token = token
    await send()
  }

  return { $state, confirm, retry: send }
}

/** Also reads the optional value `redirect_url`: the page that the mailed link opens. */
export function createConfirmationResend(session: Session): Form<'email'> {
  return createForm(session, { email: validateEmail }, async ({ email, redirect_url }) => {
    const body = { email: email.trim(), redirect_url: redirect_url || undefined }
    await session.call(resendConfirmation, { body, token: null })
  })
}
