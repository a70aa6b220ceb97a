import { toApiError } from '../api/error.ts'
import { validateToken } from '../wire/sign-in.ts'
import { getUser } from '../wire/user.ts'
import { tokenFields } from './token.ts'
import type { Session } from './types.ts'
import { profileOf } from './user.ts'

/** Brings the stored user up to date. A refusal clears it; any other failure is thrown. */
export async function checkStoredUser({ users, call, environment }: Session): Promise<void> {
  const checked = users.get()
  if (!checked) return
  try {
    const [{ token }, profile] = await Promise.all([
      call(validateToken),
      call(getUser, { params: { id: checked.uid } }),
    ])
    const user = users.get()
    if (user?.uid !== checked.uid) return
    const impersonated = user.impersonated_company
    users.update({
      ...profileOf(profile),
      ...(token && user.token === checked.token && tokenFields(token, environment.clock)),
      // Supervision may have ended since the last visit.
      impersonated_company: user.isMsp
        ? impersonated
        : profile.supervised_customers?.find(({ id }) => id === impersonated?.id),
    })
  } catch (error) {
    if (toApiError(error).status !== 401) throw error
    const user = users.get()
    if (user?.uid === checked.uid && user.jti === checked.jti) users.clear()
  }
}
