import { atom, type WritableAtom } from 'nanostores'
import { msg, type Message } from '../i18n/message.ts'
import { validateEmail, validatePassword, validateText } from '../rules/validation.ts'
import type { Session } from '../session/types.ts'
import { signUp } from '../wire/sign-up.ts'
import { createForm, type Form } from './form.ts'

const RULES = {
  name: (value: string): Message | undefined => validateText(value, msg('Name')),
  company_name: (value: string): Message | undefined => validateText(value, msg('Company name')),
  email: validateEmail,
  password: validatePassword,
}

/** Shared by the session, because a host may draw the success card in a new element. */
export function createRegisteredEmail(): WritableAtom<string | undefined> {
  return atom()
}

/** It ends signed out: the token in the reply is not kept. */
export function createSignUp(session: Session): Form<keyof typeof RULES> {
  return createForm(session, RULES, async ({ name, company_name, email, password }) => {
    const body = {
      name: name.trim(),
      company_name: company_name.trim(),
      email: email.trim(),
      password,
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    }
    const user = await session.call(signUp, { body, token: null })
    session.shared(createRegisteredEmail).set(user.email)
  })
}
