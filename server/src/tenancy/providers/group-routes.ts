import { sql } from 'kysely'
import * as api from '../../../../src/contract/api/technicians.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateText } from '../../../../src/contract/rules/validation.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, notFound, Refusal } from '../../platform/http/refusal.ts'
import { route, type Route, type SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { reachedSupervisions } from '../sessions/reach.ts'
import { findCustomer } from './directory.ts'
import { settleAccess } from './settle-access.ts'

const NO_SUCH_GROUP = msg('This group no longer exists')

/** A provider's changes to its groups take turns, so that what one checked still holds. */
function changeGroups<Result>(
  { db }: SignedIn,
  change: (transaction: CompanyDb) => Promise<Result>,
): Promise<Result> {
  return db.inTransaction(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtext('groups'), ${db.companyId})`.execute(
      transaction,
    )
    return change(transaction)
  })
}

async function checkName(db: CompanyDb, given: string, ownId = 0): Promise<string> {
  const name = given.trim()
  checkFields({ name: validateText(name, msg('Name'), { max: 100 }) })
  const taken = await db
    .selectFrom('customer_groups')
    .select('id')
    .where(sql<boolean>`lower(name) = lower(${name})`)
    .where('id', '<>', ownId)
    .executeTakeFirst()
  checkFields({ name: taken && msg('A group already has this name') })
  return name
}

/** The groups' names by id. Refuses an id that is not of one of the provider's groups. */
export async function groupNames(
  db: CompanyDb,
  field: string,
  ids: (number | null)[],
): Promise<Map<number, string>> {
  const groups = await db.selectFrom('customer_groups').select(['id', 'name']).execute()
  const names = new Map(groups.map(({ id, name }) => [id, name]))
  checkFields({ [field]: ids.every((id) => id === null || names.has(id)) ? null : NO_SUCH_GROUP })
  return names
}

async function announce(call: Call & SignedIn, action: string, name: string): Promise<void> {
  await audit(call, action, { name })
  call.services.live.publish(call.company.id, ['company'])
}

export const groupRoutes: Route[] = [
  route(
    api.listCustomerGroups,
    { access: 'technician', scope: 'customers:read' },
    async ({ db, caller }) => {
      const { rows } = await sql<api.CustomerGroup>`
        select id, name, count(reached.company_id)::int as customers
        from ${db.table('customer_groups')}
        left join ${reachedSupervisions(caller)} as reached on group_id = id
        group by id, name order by lower(name)
      `.execute(db)
      const isManager = caller.role === 'customer_manager'
      return { groups: rows.filter(({ customers }) => isManager || customers > 0) }
    },
  ),

  route(api.createCustomerGroup, { access: 'manager', status: 201 }, async (call) => {
    const group = await changeGroups(call, async (db) => {
      const name = await checkName(db, call.body.name)
      const max = api.MAX_GROUPS
      if ((await countRows(db.selectFrom('customer_groups'))) >= max) {
        checkFields({ base: msg('A provider can have at most {max} groups', { max }) })
      }
      return db
        .insertInto('customer_groups')
        .values({ company_id: db.companyId, name })
        .returning(['id', 'name'])
        .executeTakeFirstOrThrow()
    })
    await announce(call, 'group_created', group.name)
    return { ...group, customers: 0 }
  }),

  route(api.renameCustomerGroup, { access: 'manager' }, async (call) => {
    const { name } = await changeGroups(call, async (db) =>
      db
        .updateTable('customer_groups')
        .set({ name: await checkName(db, call.body.name, call.params.id) })
        .where('id', '=', call.params.id)
        .returning('name')
        .executeTakeFirstOrThrow(notFound),
    )
    await announce(call, 'group_renamed', name)
  }),

  route(api.deleteCustomerGroup, { access: 'manager' }, async (call) => {
    const { name } = await changeGroups(call, async (db) => {
      const members = acrossCompanies(db)
        .selectFrom('supervisions')
        .where('manager_company_id', '=', db.companyId)
        .where('group_id', '=', call.params.id)
      if ((await countRows(members)) > 0) {
        throw new Refusal(409, 'not_empty', msg('Move the customers out of this group first'))
      }
      return db
        .deleteFrom('customer_groups')
        .where('id', '=', call.params.id)
        .returning('name')
        .executeTakeFirstOrThrow(notFound)
    })
    await announce(call, 'group_deleted', name)
  }),

  route(api.setCustomerGroup, { access: 'manager', scope: 'customers:write' }, async (call) => {
    const { services, company, params } = call
    const { group_id } = call.body
    await changeGroups(call, async (db) => {
      const customer = await findCustomer(db, company.id, params)
      if (!customer) throw notFound()
      const names = await groupNames(db, 'group_id', [group_id])
      await acrossCompanies(db)
        .updateTable('supervisions')
        .set({ group_id })
        .where('manager_company_id', '=', company.id)
        .where('company_id', '=', customer.id)
        .execute()
      const details = { customer: customer.name, group: group_id && names.get(group_id) }
      await audit({ ...call, services: { ...services, db } }, 'customer_moved', details)
    })
    await settleAccess(call)
  }),
]
