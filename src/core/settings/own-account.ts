import { resendConfirmation } from '../../contract/api/confirmation.ts'
import * as api from '../../contract/api/own-account.ts'
import type { Message } from '../../contract/i18n/message.ts'
import { validateEmail, validateLoginPassword } from '../../contract/rules/validation.ts'
import { createForm, type Form } from '../runtime/forms/form.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'
import { deletionRules } from './departure.ts'

type Rule = (value: string) => Message | undefined

const NO_RULE: Rule = () => undefined
const passwordRule = (hasPassword: boolean): Rule => (hasPassword ? validateLoginPassword : NO_RULE)

export interface AddressControl extends Loader<api.OwnAddress> {
  createChangeForm(hasPassword: boolean): Form<'email' | 'password'>
  /** These reject with an `ApiError`. */
  cancelChange(): Promise<void>
  askForConfirmation(email: string): Promise<unknown>
}

export function createOwnAddress(session: Session): AddressControl {
  const loader = createLoader(session, {
    topics: ['users', 'audit'],
    load: ({ call }) => call(api.getOwnAddress),
  })
  return {
    ...loader,
    createChangeForm: (hasPassword) =>
      createForm(
        session,
        { email: validateEmail, password: passwordRule(hasPassword) },
        ({ email, password }) =>
          session.call(api.requestAddressChange, { body: { email, password } }).then(loader.reload),
      ),
    cancelChange: () => session.call(api.cancelAddressChange).then(loader.reload),
    askForConfirmation: (email) => session.call(resendConfirmation, { body: { email } }),
  }
}

export function createOwnDeparture(session: Session): Loader<api.OwnDeparture> {
  return createLoader(session, {
    topics: ['users', 'company'],
    load: ({ call }) => call(api.getOwnDeparture),
  })
}

/** It ends signed out. */
export function createAccountDeletion(session: Session, hasPassword: boolean): Form<'password'> {
  return createForm(session, { password: passwordRule(hasPassword) }, async ({ password }) => {
    await session.call(api.deleteOwnAccount, { body: { password } })
    session.users.clear()
  })
}

/** Accepts an invitation with the signed-in account. It ends signed out, and then calls `joined`. */
export function createCompanyMove(
  session: Session,
  invitation_token: string,
  { alone, has_password }: api.OwnDeparture,
  joined: (password?: string) => void,
): Form<'company_to_delete' | 'password'> {
  const rules = {
    company_to_delete: alone ? deletionRules.name : NO_RULE,
    password: passwordRule(has_password),
  }
  return createForm(session, rules, async ({ company_to_delete, password }) => {
    await session.call(api.joinCompany, { body: { invitation_token, company_to_delete, password } })
    session.users.clear()
    joined(password)
  })
}
