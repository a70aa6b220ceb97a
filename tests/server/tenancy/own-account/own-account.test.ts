import { randomUUID } from 'node:crypto'
import { beforeEach, describe, expect, test } from 'vitest'
import { deleteDueCompanies } from '../../../../server/src/pipeline/deletion/delete-company.ts'
import { limit, RULES } from '../../../../server/src/platform/rate-limits/limit.ts'
import { listAuditEntries } from '../../../../src/contract/api/audit-log.ts'
import { confirmAddress, resendConfirmation } from '../../../../src/contract/api/confirmation.ts'
import { addCustomer, inviteFirstAdmin } from '../../../../src/contract/api/customers.ts'
import { acceptInvitation } from '../../../../src/contract/api/invitation-entry.ts'
import { createInvitation, resendInvitation } from '../../../../src/contract/api/invitations.ts'
import * as api from '../../../../src/contract/api/own-account.ts'
import { requestPasswordReset, resetPassword } from '../../../../src/contract/api/recovery.ts'
import { signIn, validateToken } from '../../../../src/contract/api/sign-in.ts'
import { signUp } from '../../../../src/contract/api/sign-up.ts'
import { inviteTechnician } from '../../../../src/contract/api/technicians.ts'
import { DAY, HOUR, MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { createCaller, registration } from '../../../support/api.ts'
import { mailingServer } from '../../../support/mail.ts'
import { findingsAt } from '../../../support/provider.ts'
import { enrol } from '../../../support/second-factor.ts'

const world = mailingServer({ SONDE_TRUSTED_PROXIES: '127.0.0.1' })
const PASSWORD = 'another-horse-8'
const address = () => `person-${randomUUID()}@example.test`
const db = () => world.server.services.db
const userOf = (email: string) =>
  db().selectFrom('users').selectAll().where('email', '=', email).executeTakeFirst()
const update = (email: string, changes: object) =>
  db().updateTable('users').set(changes).where('email', '=', email).execute()
const confirm = (confirmation_token: string) =>
  world.server.call(confirmAddress, { body: { confirmation_token } })
const nextSubject = async (email: string) => (await world.smtp.next(email)).subject
const accept = (invitation_token: string) =>
  world.server.call(acceptInvitation, {
    body: { user: { invitation_token, name: 'Test Member', password: PASSWORD } },
  })

type Person = Awaited<ReturnType<typeof world.admin>>

async function invite(admin: Person, email: string, role: 'user' | 'admin' = 'user') {
  const made = await admin.call(createInvitation, { body: { invitation: { email, role } } })
  expect(made.invitation_link).toBeUndefined()
  return world.token(email, 'invitation_token')
}

async function colleague(admin: Person, role?: 'admin'): Promise<Person> {
  const email = address()
  await accept(await invite(admin, email, role))
  const { token } = await world.signIn(email, PASSWORD)
  const { company } = admin
  return { email, password: PASSWORD, company, ...createCaller(world.server.url, token, company) }
}

const remove = ({ call, password }: Person) => call(api.deleteOwnAccount, { body: { password } })

beforeEach(() => void world.clock.advance(HOUR))

test('the operator can neither delete their account nor take it elsewhere', async () => {
  const [operator, other] = [await world.admin(), await world.admin()]
  await colleague(operator, 'admin')
  await expect(remove(operator)).rejects.toMatchObject({ code: 'operator' })
  const body = {
    invitation_token: await invite(other, operator.email),
    password: operator.password,
  }
  await expect(operator.call(api.joinCompany, { body })).rejects.toMatchObject({ code: 'operator' })
})

describe('a change of address', () => {
  async function ask({ call, password }: Person, email: string) {
    await call(api.requestAddressChange, { body: { email, password } })
    return world.token(email, 'confirmation_token')
  }

  test('waits for the new address, tells the old one, and keeps assigned incidents', async () => {
    const [admin, email] = [await world.admin(), address()]
    await findingsAt(world.server, admin.company)('bad.example')
    await db().updateTable('incidents').set({ assignee: admin.email }).execute()
    expect(await nextSubject(admin.email)).toMatch(/^New incident/)
    const token = await ask(admin, email)
    expect((await world.smtp.next(admin.email)).text).toContain(email)
    expect(await admin.call(api.getOwnAddress)).toMatchObject({
      email: admin.email,
      pending_email: email,
    })

    expect(await confirm(token)).toEqual({ email })
    expect(await nextSubject(admin.email)).toBe('Your email address has been changed')
    await expect(confirm(token)).rejects.toMatchObject({ code: 'invalid_token' })
    await expect(world.signIn(admin.email, admin.password)).rejects.toMatchObject({ status: 401 })
    expect((await world.signIn(email, admin.password)).token).toBeTruthy()
    expect(await db().selectFrom('incidents').select('assignee').execute()).toEqual([
      { assignee: email },
    ])
  })

  test('needs the password, and an address that is free both then and at the end', async () => {
    const [admin, other, email] = [await world.admin(), await world.admin(), address()]
    await expect(ask({ ...admin, password: 'wrong' }, email)).rejects.toThrow('not correct')
    await expect(ask(admin, other.email)).rejects.toMatchObject({ code: 'email_taken' })
    const token = await ask(admin, email)
    await world.admin({ email })
    await expect(confirm(token)).rejects.toMatchObject({ code: 'email_taken' })
  })

  describe('where single sign-on is required', () => {
    async function requireSsoAt({ company }: Person, domain: string) {
      const company_id = company.id
      const provider = { entity_id: domain, sign_in_url: `https://${domain}`, certificates: [] }
      await db()
        .insertInto('sso_providers')
        .values({ company_id, ...provider, required: true })
        .execute()
      await db()
        .insertInto('sso_domains')
        .values({ company_id, domain, proof: 'proof', verified_at: world.clock.now() })
        .execute()
    }

    test('cannot leave the domain, even by a link from before the requirement', async () => {
      const admin = await world.admin({ email: 'admin@leaving.example.test' })
      const token = await ask(admin, address())
      await requireSsoAt(admin, 'leaving.example.test')
      await expect(confirm(token)).rejects.toMatchObject({ code: 'sso_required' })
      await expect(ask(admin, address())).rejects.toMatchObject({ code: 'sso_required' })

      await confirm(await ask(admin, 'renamed@leaving.example.test'))
      await admin.call(validateToken)
    })

    test('ends the sessions of someone who moves into the domain', async () => {
      const admin = await world.admin()
      await requireSsoAt(admin, 'entering.example.test')
      await confirm(await ask(admin, 'admin@entering.example.test'))
      await expect(admin.call(validateToken)).rejects.toMatchObject({ status: 401 })
    })
  })

  test('is voided by a later request, a cancellation, a new password or a day', async () => {
    const admin = await world.admin()
    const user = {
      current_password: admin.password,
      password: admin.password,
      password_confirmation: admin.password,
    }
    for (const overtake of [
      () => ask(admin, address()),
      () => admin.call(api.cancelAddressChange),
      () => admin.call(api.changePassword, { body: { user } }),
      () => world.clock.advance(DAY),
    ]) {
      const token = await ask(admin, address())
      await overtake()
      await expect(confirm(token)).rejects.toMatchObject({ code: 'invalid_token' })
    }
    await world.queueEmptied()
    expect(world.smtp.to(admin.email).map(({ subject }) => subject)).toContain(
      'Your password has been changed',
    )
  })
})

describe('deleting one’s account', () => {
  test('leaves no company without an admin or a manager', async () => {
    const admin = await world.admin()
    await expect(remove(admin)).rejects.toMatchObject({ code: 'only_user' })
    const manager = await colleague(admin)
    await expect(remove(admin)).rejects.toMatchObject({ code: 'last_admin' })
    await update(manager.email, { role: 'customer_manager' })
    await expect(remove(manager)).rejects.toMatchObject({ code: 'last_manager' })

    const admins = [admin, await colleague(admin, 'admin')]
    const outcomes = await Promise.allSettled(admins.map(remove))
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
  })

  test('needs the password, ends the sessions and says so by mail', async () => {
    const member = await colleague(await world.admin())
    await expect(remove({ ...member, password: 'wrong' })).rejects.toThrow('not correct')
    await remove(member)
    await expect(member.call(validateToken)).rejects.toMatchObject({ status: 401 })
    expect(await userOf(member.email)).toBeUndefined()
    expect(await nextSubject(member.email)).toBe('Your account has been deleted')
  })

  test('needs a fresh sign-in from someone who has no password', async () => {
    const admin = await world.admin()
    const [early, late] = [await colleague(admin), await colleague(admin)]
    for (const { email } of [early, late]) await update(email, { password_hash: null })
    await remove(early)
    world.clock.advance(10 * MINUTE)
    await expect(remove(late)).rejects.toMatchObject({ code: 'sign_in_again' })
  })
})

describe('joining another company', () => {
  const exists = async ({ company }: Person) => {
    await deleteDueCompanies(world.server.services)
    return (
      (await db().selectFrom('companies').select('id').where('id', '=', company.id).execute())
        .length > 0
    )
  }

  test('deletes a company of one only once it is named, and keeps the second factor', async () => {
    const [host, loner] = [await world.admin(), await world.admin()]
    const { backupCodes } = await enrol(loner as never, world.clock.now())
    const { email, password } = loner
    await host.call(createInvitation, { body: { invitation: { email, role: 'user' } } })
    await world.queueEmptied()
    const invitation_token = world.smtp
      .to(email)
      .map(({ link }) => link.searchParams.get('invitation_token'))
      .find(Boolean)!
    const body = { invitation_token, password }
    await expect(loner.call(api.joinCompany, { body })).rejects.toThrow('company’s name')
    expect(await exists(loner)).toBe(true)

    await loner.call(api.joinCompany, { body: { ...body, company_to_delete: 'Test Company' } })
    await expect(loner.call(validateToken)).rejects.toMatchObject({ status: 401 })
    expect(await exists(loner)).toBe(false)
    expect(await world.signIn(email, password)).toMatchObject({ is2FA: true })
    const { user } = await world.server.call(signIn, {
      body: { user: { email, password, otp_attempt: backupCodes[0] } },
    })
    expect(user).toMatchObject({ role: 'user', company: { id: host.company.id } })
  })

  test('is for the invited account alone, and leaves a company with colleagues standing', async () => {
    const [host, admin] = [await world.admin(), await world.admin()]
    const member = await colleague(admin)
    const join = ({ call, password }: Person, invitation_token: string) =>
      call(api.joinCompany, { body: { invitation_token, password } })
    const token = await invite(host, member.email)
    await expect(join(admin, token)).rejects.toMatchObject({ status: 403 })
    await expect(join(admin, await invite(host, admin.email))).rejects.toMatchObject({
      code: 'last_admin',
    })
    const { db } = world.server.services
    const user_id = (await userOf(member.email))!.id
    const passkey = { user_id, credential_id: 'carried', public_key: 'key', name: 'Laptop' }
    const made = { origin: 'https://sonde.example', counter: 3, created_at: new Date() }
    await db
      .insertInto('passkeys')
      .values({ ...passkey, ...made, company_id: admin.company.id })
      .execute()
    await join(member, token)
    expect(
      await db.selectFrom('passkeys').selectAll().where('user_id', '=', user_id).execute(),
    ).toMatchObject([{ ...passkey, company_id: host.company.id }])
    expect(await userOf(member.email)).toMatchObject({ company_id: host.company.id })
    expect(await exists(admin)).toBe(true)
  })
})

describe('an account whose allowance of passwords is used up', () => {
  const headers = { 'x-forwarded-for': '192.0.2.200' }

  async function locked() {
    const admin = await world.admin()
    for (let count = 0; count < RULES.password.perAccount; count++) {
      await limit({ services: world.server.services, ip: '192.0.2.9' }, 'password', admin.email)
    }
    return admin
  }

  test('still gets a reset after requests that mail nothing, and then signs in', async () => {
    const { email, password } = await locked()
    const enter = (password: string) =>
      world.server.request(signIn, { headers, body: { user: { email, password } } })
    for (let count = 0; count < RULES.recovery.perAccount; count++) {
      await world.server.request(resendConfirmation, { body: { email } })
      await world.server.request(signUp, { body: registration({ email }) })
    }
    expect((await enter(password)).status).toBe(429)
    await world.server.call(requestPasswordReset, {
      headers,
      body: { user: { email, redirect_url: '/api/v1/openapi.json' } },
    })
    const { text } = await world.smtp.next(email)
    const reset_password_token = /account\/reset-password\?reset_password_token=([\w-]+)/.exec(
      text!,
    )![1]
    const user = { reset_password_token, password: PASSWORD, password_confirmation: PASSWORD }
    await world.server.call(resetPassword, { headers, body: { user } })
    expect((await enter(PASSWORD)).status).toBe(200)
  })

  test('still proves its password from a session at a new address', async () => {
    const { call, password } = await locked()
    const email = address()
    await call(api.requestAddressChange, { headers, body: { email, password } })
    expect(await call(api.getOwnAddress)).toMatchObject({ pending_email: email })
  })
})

test.each([true, false])('a reset’s mail tells of passkeys if there are any: %s', async (has) => {
  const { email, company } = await world.admin()
  const passkey = { credential_id: randomUUID(), public_key: 'key', name: 'Laptop', counter: 0 }
  const made = { origin: 'https://sonde.example', created_at: new Date() }
  const row = { ...passkey, ...made, user_id: (await userOf(email))!.id, company_id: company.id }
  if (has) await db().insertInto('passkeys').values(row).execute()
  await world.server.call(requestPasswordReset, {
    body: { user: { email, redirect_url: '/account/reset-password' } },
  })
  const [, token] = /reset_password_token=([\w-]+)/.exec((await world.smtp.next(email)).text!)!
  const chosen = { password: PASSWORD, password_confirmation: PASSWORD }
  await world.server.call(resetPassword, {
    body: { user: { reset_password_token: token, ...chosen } },
  })
  expect((await world.smtp.next(email)).text!.includes('passkeys still sign you in')).toBe(has)
})

test('audit search takes the codes behind the names that a page shows', async () => {
  const admin = await world.admin()
  await invite(admin, 'found@example.test', 'admin')
  const actions = async (query: object) =>
    (await admin.call(listAuditEntries, { query: { search: 'shown name', ...query } }))[1].map(
      ({ action }) => action,
    )
  expect(await actions({})).toEqual([])
  expect(await actions({ or_actions: 'signed_up,other' })).toEqual(['signed_up'])
  expect(await actions({ or_details: 'role=admin' })).toEqual(['invitation_sent'])
  expect(await actions({ or_details: 'role=user' })).toEqual([])
  expect(await actions({ or_details: 'email', detail_prefix: 'FOUND@' })).toEqual([
    'invitation_sent',
  ])
  expect(await actions({ or_details: 'email', detail_prefix: 'other' })).toEqual([])
})

test('with no mail server, each invitation gives a link that proves no address', async () => {
  const admin = await world.admin()
  const manager = await colleague(admin)
  await update(manager.email, { role: 'customer_manager' })
  await world.server.restart({ SONDE_SMTP_URL: '' })
  const invitation = { email: address(), role: 'user' as const }
  const first = await admin.call(createInvitation, { body: { invitation } })
  const technician = await manager.call(inviteTechnician, {
    body: { email: address(), manager: true, roles: [] },
  })
  await expect(
    admin.call(resendInvitation, { params: { id: technician.id } }),
  ).rejects.toMatchObject({ status: 403 })
  const { id: customer } = await manager.call(addCustomer, {
    body: { customer: { name: 'First' } },
  })
  const tokenOf = ({ invitation_link }: { invitation_link?: string }) =>
    new URL(invitation_link!).searchParams.get('invitation_token')!

  for (const made of [
    technician,
    await admin.call(resendInvitation, { params: { id: first.id } }),
    await manager.call(inviteFirstAdmin, { params: { customer }, body: { email: address() } }),
    await manager.call(addCustomer, {
      body: { customer: { name: 'Second', admin_email: address() } },
    }),
  ]) {
    const { email } = await accept(tokenOf(made))
    expect(await userOf(email)).toMatchObject({ confirmed_at: null })
  }
  await expect(accept(tokenOf(first))).rejects.toMatchObject({ code: 'invalid_token' })

  await world.server.restart()
  await world.server.call(resendConfirmation, { body: { email: invitation.email } })
  await world.queueEmptied()
  const tokens = world.smtp
    .to(invitation.email)
    .map(({ link }) => link.searchParams.get('confirmation_token'))
  await confirm(tokens.find(Boolean)!)
  expect((await userOf(invitation.email))?.confirmed_at).toBeInstanceOf(Date)
})
