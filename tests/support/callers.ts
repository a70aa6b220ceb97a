import { randomUUID } from 'node:crypto'
import type { FastifyRequest } from 'fastify'
import { hashSecret } from '../../server/src/platform/secrets/sealing.ts'
import { sessions } from '../../server/src/tenancy/sessions/sessions.ts'
import type { Role } from '../../server/src/tenancy/sessions/tables.ts'
import type { GroupRole } from '../../src/contract/api/technicians.ts'
import { createCaller } from './api.ts'
import type { TestServer } from './server.ts'

/** Companies, people and sessions written straight to the database: no password is hashed. */
export function createCast(server: TestServer) {
  const { db, clock, use } = server.services

  const company = (allowed_origins: string[] = []) =>
    db
      .insertInto('companies')
      .values({
        name: 'Test Company',
        time_zone: 'UTC',
        billing_tier: 4,
        allowed_origins,
        created_at: clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow()

  const person = ({ id }: { id: number }, role: Role) =>
    db
      .insertInto('users')
      .values({
        company_id: id,
        email: `${randomUUID()}@example.test`,
        name: 'Test Person',
        role,
        time_zone: 'UTC',
        show_tutorial: false,
        confirmed_at: clock.now(),
        created_at: clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow()

  const group = ({ id }: { id: number }) =>
    db
      .insertInto('customer_groups')
      .values({ company_id: id, name: `Group ${randomUUID()}` })
      .returningAll()
      .executeTakeFirstOrThrow()

  async function technician(provider: { id: number }, roles: GroupRole[]) {
    const user = await person(provider, 'user')
    const rows = roles.map((role) => ({ ...role, company_id: provider.id, user_id: user.id }))
    await db.insertInto('technician_roles').values(rows).execute()
    return user
  }

  /** An API key, as that person would make it. */
  async function key(maker: Awaited<ReturnType<typeof person>>, scopes: string[]) {
    const secret = `sonde_key_${randomUUID()}`
    await db
      .insertInto('api_keys')
      .values({
        company_id: maker.company_id,
        name: 'Test Key',
        hash: hashSecret(secret),
        last_characters: secret.slice(-4),
        scopes,
        reaches_customers: maker.role === 'customer_manager',
        user_id: maker.id,
        created_by: maker.email,
        created_at: clock.now(),
      })
      .execute()
    return secret
  }

  const supervise = (provider: { id: number }, customer: { id: number }, group?: { id: number }) =>
    db
      .insertInto('supervisions')
      .values({
        manager_company_id: provider.id,
        company_id: customer.id,
        group_id: group?.id,
        created_at: clock.now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute()

  /** Calls name `target` in their path. With `msp`, it is an MSP session for that company, or for all
   * customers if the company is the user's own. */
  async function session(
    user: { id: number; company_id: number },
    target: { id: number; uuid: string },
    msp?: { readOnly: boolean },
  ) {
    const grant = msp && {
      ...msp,
      managerCompanyId: user.company_id,
      companyId: target.id,
      technician: 'Test Technician',
    }
    const client = { ip: '127.0.0.1', request: { headers: {} } as FastifyRequest }
    const { token } = await use(sessions).begin(client, user.id, { msp: grant })
    return { token, userId: user.id, company: target, ...createCaller(server.url, token, target) }
  }

  return { company, person, supervise, session, group, technician, key }
}
