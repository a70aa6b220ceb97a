import { msg } from '../../../src/core/i18n/message.ts'
import { getUser, updateUser, type User } from '../../../src/core/wire/user.ts'
import type { Database } from '../database/tables.ts'
import { checkFields, forbidden, notFound } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { reachableCompany, type Caller } from './caller.ts'
import { presentCaller, presentUser } from './present.ts'
import { isTimeZone, validateName } from './profile-rules.ts'

/** People reach their own record, and admins those of their company. */
async function findUser(db: Database, caller: Caller, id: number): Promise<User> {
  const isSelf = id === caller.userId
  if (!isSelf && caller.role !== 'admin') throw forbidden()
  const row = await db
    .selectFrom('users')
    .selectAll()
    .where('company_id', '=', caller.home.id)
    .where('id', '=', id)
    .executeTakeFirstOrThrow(notFound)
  return presentUser(row, caller.home, isSelf ? caller.jti : null)
}

export const userRoutes = [
  route(getUser, { access: 'user' }, async ({ services, caller, params, query }) => {
    if (!(await reachableCompany(services.db, caller, { id: query.company_id }))) throw forbidden()
    if (params.id === caller.userId) return presentCaller(services, caller)
    return findUser(services.db, caller, params.id)
  }),

  route(updateUser, { access: 'self' }, async ({ services: { db }, caller, params, body }) => {
    const user = await findUser(db, caller, params.id)
    const { name, time_zone, show_tutorial } = body.user
    const unknownZone = time_zone !== undefined && !isTimeZone(time_zone)
    checkFields({
      name: name === undefined ? undefined : validateName(name),
      time_zone: unknownZone ? msg('Please choose a time zone such as Europe/Madrid') : undefined,
    })

    const changes = { name: name?.trim(), time_zone, show_tutorial }
    if (Object.values(changes).every((value) => value === undefined)) return user
    await db.updateTable('users').set(changes).where('id', '=', user.id).execute()
    return findUser(db, caller, user.id)
  }),
]
