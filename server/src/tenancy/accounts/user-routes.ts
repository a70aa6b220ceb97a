import { getUser, updateUser } from '../../../../src/contract/api/user.ts'
import { LANGUAGES } from '../../../../src/contract/i18n/languages.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { checkFields, forbidden } from '../../platform/http/refusal.ts'
import { route } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { validateName, validateTimeZone } from '../companies/profile-rules.ts'
import { reach } from '../sessions/reach.ts'
import { presentCaller, presentUser } from './present.ts'
import { findUser } from './reachable-user.ts'

export const userRoutes = [
  route(getUser, { access: 'user' }, async (call) => {
    const { services, caller, params, query } = call
    if (!(await reach(services.db, caller, query.company_id))) throw forbidden()
    if (params.id === caller.userId) return presentCaller(services, caller)
    return presentUser(await findUser(call, params.id), caller.home, null)
  }),

  route(updateUser, { access: 'self' }, async (call) => {
    const { services, caller, params } = call
    const before = await findUser(call, params.id)
    const { name, time_zone, language, show_tutorial } = call.body.user
    const isSpoken = language === undefined || LANGUAGES.some((known) => known === language)
    checkFields({
      name: name === undefined ? undefined : validateName(name),
      time_zone: time_zone === undefined ? undefined : validateTimeZone(time_zone),
      language: isSpoken
        ? undefined
        : msg('Please choose one of {choices}', { choices: LANGUAGES.join(', ') }),
    })

    const details = { name: name?.trim(), time_zone, language }
    const hasDetails = Object.values(details).some((value) => value !== undefined)
    if (hasDetails || show_tutorial !== undefined) {
      const changes = { ...details, show_tutorial }
      await call.db.updateTable('users').set(changes).where('id', '=', before.id).execute()
    }
    if (hasDetails) {
      await audit(call, 'user_updated', { email: before.email, ...details })
      services.live.publish(caller.home.id, ['users'])
    }
    if (before.id === caller.userId) return presentCaller(services, caller)
    return presentUser(await findUser(call, before.id), caller.home, null)
  }),
]
