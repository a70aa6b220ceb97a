import { atom, type ReadableAtom } from 'nanostores'
import { addFirstPasskey, beginFirstPasskey } from '../../../contract/api/passkeys.ts'
import * as wire from '../../../contract/api/second-factor.ts'
import { createForm, type Form } from '../../runtime/forms/form.ts'
import type { Session } from '../../runtime/session/types.ts'
import { validateCode } from './code-rule.ts'
import { notePasskeyUsed, type CreatePasskey } from './passkeys.ts'

type Step =
  | { name: 'choose' }
  | { name: 'scan'; enrolment: wire.Enrolment }
  | { name: 'backup-codes'; codes: string[]; ticket: string }

export interface FirstEnrolment {
  $step: ReadableAtom<Step>
  /** This and the next reject with an `ApiError`. */
  chooseApp(): Promise<void>
  choosePasskey(name: string, create: CreatePasskey): Promise<void>
  confirmationForm(): Form<'otp_attempt'>
  back(): void
}

/** Sets up the second factor that a company requires, between the password and the session. */
export function createFirstEnrolment(
  session: Session,
  enrolment_token: string,
  onCodes: (codes: string[]) => void,
): FirstEnrolment {
  const $step = atom<Step>({ name: 'choose' })
  const begun = { body: { enrolment_token }, token: null }

  function finish({ backup_codes: codes, ticket }: wire.Enrolled): void {
    onCodes(codes)
    $step.set({ name: 'backup-codes', codes, ticket })
  }

  return {
    $step,
    async chooseApp() {
      $step.set({ name: 'scan', enrolment: await session.call(wire.beginFirstEnrolment, begun) })
    },
    async choosePasskey(name, create) {
      const credential = await create(await session.call(beginFirstPasskey, begun))
      notePasskeyUsed(session)
      const body = { enrolment_token, name, credential }
      finish(await session.call(addFirstPasskey, { body, token: null }))
    },
    confirmationForm: () =>
      createForm(session, { otp_attempt: validateCode }, async ({ otp_attempt }) => {
        const body = { enrolment_token, otp_attempt }
        finish(await session.call(wire.confirmFirstEnrolment, { body, token: null }))
      }),
    back: () => $step.set({ name: 'choose' }),
  }
}
