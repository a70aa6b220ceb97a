import { getMember } from '../../contract/api/members.ts'
import { updateUser } from '../../contract/api/user.ts'
import { matchLanguage, type Language } from '../../contract/i18n/languages.ts'
import type { Session } from '../runtime/session/types.ts'

/** That of the signed-in person's mail. Rejects with an `ApiError`. */
export async function readAccountLanguage(session: Session): Promise<Language | undefined> {
  const user = session.$user.get()
  if (!user || user.isMsp) return undefined
  return matchLanguage((await session.call(getMember, { params: { id: user.uid } })).language)
}

/** Does nothing unless a person is signed in. Rejects with an `ApiError`. */
export async function saveAccountLanguage(session: Session, language: Language): Promise<void> {
  const user = session.$user.get()
  if (!user || user.isMsp) return
  await session.call(updateUser, { params: { id: user.uid }, body: { user: { language } } })
}
