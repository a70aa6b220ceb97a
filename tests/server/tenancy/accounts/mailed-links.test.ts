import { randomUUID } from 'node:crypto'
import { beforeEach, describe, expect, test } from 'vitest'
import { DAY, HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { confirmAddress, resendConfirmation } from '../../../../src/contract/api/confirmation.ts'
import {
  acceptInvitation,
  previewInvitation,
} from '../../../../src/contract/api/invitation-entry.ts'
import {
  createInvitation,
  listInvitations,
  resendInvitation,
  revokeInvitation,
} from '../../../../src/contract/api/invitations.ts'
import { requestPasswordReset, resetPassword } from '../../../../src/contract/api/recovery.ts'
import { validateToken } from '../../../../src/contract/api/sign-in.ts'
import { signUp } from '../../../../src/contract/api/sign-up.ts'
import { registration } from '../../../support/api.ts'
import { mailingServer } from '../../../support/mail.ts'

const world = mailingServer({ SONDE_ALLOWED_ORIGINS: 'https://operator.example' })
const NEW_PASSWORD = 'another-horse-8'
const INVALID = { status: 422, code: 'invalid_token' }
const address = () => `person-${randomUUID()}@example.test`

type Admin = Awaited<ReturnType<typeof world.admin>>

const recover = (email: string, redirect_url?: string) =>
  world.server.request(requestPasswordReset, { body: { user: { email, redirect_url } } })

async function resetToken(email: string) {
  await recover(email)
  return world.token(email, 'reset_password_token')
}

const reset = (
  reset_password_token: string,
  password = NEW_PASSWORD,
  password_confirmation = password,
) =>
  world.server.call(resetPassword, {
    body: { user: { reset_password_token, password, password_confirmation } },
  })

const confirm = (confirmation_token: string) =>
  world.server.call(confirmAddress, { body: { confirmation_token } })

const successes = async (calls: Promise<unknown>[]) =>
  (await Promise.allSettled(calls)).filter(({ status }) => status === 'fulfilled').length

beforeEach(() => void world.clock.advance(HOUR))

describe('recovery', () => {
  test('answers alike for any address, and mails only an account', async () => {
    const [{ email }, stranger] = [await world.admin(), address()]
    const replies = [await recover(` ${email.toUpperCase()} `), await recover(stranger)]
    for (const reply of replies)
      expect([reply.status, await reply.text()]).toEqual([200, '{"success":true}'])
    expect((await world.smtp.next(email)).subject).toBe('Reset your password')
    await world.queueEmptied()
    expect(world.smtp.asked).not.toContain(stranger)
  })

  test('limits the requests for an address, whether or not it has an account', async () => {
    const email = address()
    const statuses = []
    for (let count = 0; count < 11; count++) statuses.push((await recover(email)).status)
    expect(statuses).toEqual([...Array(10).fill(200), 429])
  })

  test('writes in the language of the account, not of the request', async () => {
    const { email } = await world.admin({}, { 'accept-language': 'es-MX' })
    await recover(email)
    expect((await world.smtp.next(email)).subject).toBe('Restablezca su contraseña')
  })

  test('links only to the origins of the operator and of the person’s own company', async () => {
    const [own, other] = [await world.admin(), await world.admin()]
    for (const [{ company }, origin] of [
      [own, 'https://own.example'],
      [other, 'https://other.example'],
    ] as const) {
      const companies = world.server.services.db.updateTable('companies')
      await companies
        .set({ allowed_origins: [origin] })
        .where('id', '=', company.id)
        .execute()
    }
    const portal = `${world.server.url}/account/reset-password`
    for (const [wanted, expected] of [
      ['https://operator.example/in?tab=1#top', 'https://operator.example/in?tab=1#top'],
      ['https://own.example/in?invitation_token=stale', 'https://own.example/in'],
      ['https://other.example/in', portal],
      ['//other.example/in', portal],
      ['javascript:void(0)', portal],
      ['/account/login', portal],
    ]) {
      await recover(own.email, wanted)
      const { link } = await world.smtp.next(own.email)
      expect(link.searchParams.has('reset_password_token')).toBe(true)
      link.searchParams.delete('reset_password_token')
      expect(link.href).toBe(expected)
    }
  })
})

describe('a reset', () => {
  test('changes the password, ends every session and tells the owner', async () => {
    const admin = await world.admin()
    await reset(await resetToken(admin.email))
    await expect(admin.call(validateToken)).rejects.toMatchObject({ status: 401 })
    await expect(world.signIn(admin.email, admin.password)).rejects.toMatchObject({ status: 401 })
    expect((await world.signIn(admin.email, NEW_PASSWORD)).token).toBeTruthy()
    expect((await world.smtp.next(admin.email)).subject).toBe('Your password has been changed')
  })

  test('works once, even with several links used at the same moment', async () => {
    const { email } = await world.admin()
    const tokens = [await resetToken(email), await resetToken(email)]
    expect(await successes([...tokens, ...tokens].map((token) => reset(token)))).toBe(1)
    for (const token of tokens) await expect(reset(token)).rejects.toMatchObject(INVALID)
  })

  test('is refused after an hour, or once the address has changed', async () => {
    const { email } = await world.admin()
    const late = await resetToken(email)
    world.clock.advance(HOUR)
    await expect(reset(late)).rejects.toMatchObject(INVALID)
    const moved = await resetToken(email)
    await world.server.services.db
      .updateTable('users')
      .set({ email: address() })
      .where('email', '=', email)
      .execute()
    await expect(reset(moved)).rejects.toMatchObject(INVALID)
  })

  test('names what is wrong with a password, and leaves the link good', async () => {
    const token = await resetToken((await world.admin()).email)
    await expect(reset(token, 'a1!'.repeat(43))).rejects.toMatchObject({
      failure: { errors: { password: ['is too long (maximum is 128 characters)'] } },
    })
    await expect(reset(token, NEW_PASSWORD, 'other')).rejects.toThrow("passwords don't match")
    expect(await reset(token)).toEqual({ success: true })
  })
})

describe('a sign-up', () => {
  test('gives no token and no sign-in until its address is confirmed', async () => {
    const body = registration()
    const reply = await world.server.request(signUp, { body })
    expect([reply.status, reply.headers.get('authorization')]).toEqual([201, null])
    await expect(world.signIn(body.email, 'wrong-horse-1')).rejects.toMatchObject({ status: 401 })
    await expect(world.signIn(body.email, body.password)).rejects.toMatchObject({
      code: 'unconfirmed',
    })

    const token = await world.token(body.email, 'confirmation_token')
    await expect(reset(token)).rejects.toMatchObject(INVALID)
    expect(await successes([confirm(token), confirm(token)])).toBe(1)
    expect((await world.signIn(body.email, body.password)).user?.sign_in_count).toBe(1)
  })

  test('gets a new link on request when the first has expired, and none once confirmed', async () => {
    const body = registration()
    const resend = () => world.server.call(resendConfirmation, { body: { email: body.email } })
    await world.server.call(signUp, { body })
    const first = await world.token(body.email, 'confirmation_token')
    world.clock.advance(3 * DAY)
    await expect(confirm(first)).rejects.toMatchObject(INVALID)
    await resend()
    await confirm(await world.token(body.email, 'confirmation_token'))
    await resend()
    await world.queueEmptied()
    expect(world.smtp.to(body.email)).toHaveLength(2)
  })

  test('is also confirmed by a password reset', async () => {
    const body = registration()
    await world.server.call(signUp, { body })
    await world.smtp.next(body.email)
    await reset(await resetToken(body.email))
    expect((await world.signIn(body.email, NEW_PASSWORD)).token).toBeTruthy()
  })

  test('names each field that was left out', async () => {
    const reply = await world.server.request(signUp, { body: {} })
    expect(reply.status).toBe(422)
    expect((await reply.json()).errors).toEqual({
      name: ['Please complete Name'],
      company_name: ['Please complete Company name'],
      email: ['Please enter a valid email'],
      password: ['Please enter a password'],
    })
  })
})

describe('an invitation', () => {
  const invite = (admin: Admin, email: string, language?: string) =>
    admin.call(createInvitation, { body: { invitation: { email, role: 'user', language } } })
  const accept = (invitation_token: string, name = 'Test Member') =>
    world.server.call(acceptInvitation, {
      body: { user: { invitation_token, name, password: NEW_PASSWORD } },
    })
  const open = async (admin: Admin) => (await admin.call(listInvitations))[1]

  test('makes one confirmed member, with the role that was offered', async () => {
    const [admin, email] = [await world.admin(), address()]
    await invite(admin, ` ${email.toUpperCase()}`, 'es')
    const { text, link } = await world.smtp.next(email)
    expect(text).toContain('Test Admin le ha invitado a unirse a Test Company')
    const invitation_token = link.searchParams.get('invitation_token')!
    const stored = await world.server.services.db.selectFrom('invitations').selectAll().execute()
    expect(JSON.stringify(stored)).not.toContain(invitation_token)
    expect(await world.server.call(previewInvitation, { body: { invitation_token } })).toEqual({
      email,
      company_name: 'Test Company',
      invited_by: 'Test Admin',
      has_account: false,
    })

    await expect(accept(invitation_token, ' ')).rejects.toThrow('Please complete Name')
    expect(await successes([accept(invitation_token), accept(invitation_token)])).toBe(1)
    const { user } = await world.signIn(email, NEW_PASSWORD)
    expect(user).toMatchObject({
      name: 'Test Member',
      role: 'user',
      company: { id: admin.company.id },
    })
    expect(await open(admin)).toEqual([])
  })

  test('lasts seven days, and a resend replaces its link', async () => {
    const [first, email] = [await world.admin(), address()]
    const { id } = await invite(first, email)
    const stale = await world.token(email, 'invitation_token')
    await first.call(resendInvitation, { params: { id } })
    const invitation_token = await world.token(email, 'invitation_token')
    await expect(accept(stale)).rejects.toMatchObject(INVALID)

    const preview = () => world.server.call(previewInvitation, { body: { invitation_token } })
    world.clock.advance(7 * DAY - 1)
    expect(await preview()).toMatchObject({ email })
    world.clock.advance(1)
    await expect(accept(invitation_token)).rejects.toMatchObject(INVALID)

    const { token } = await world.signIn(first.email, first.password)
    const headers = { authorization: `Bearer ${token}` }
    expect((await first.call(listInvitations, { headers }))[1]).toMatchObject([{ expired: true }])
    const body = { invitation: { email, role: 'admin' as const } }
    expect(await first.call(createInvitation, { headers, body })).toMatchObject({
      role: 'admin',
      expired: false,
    })
  })

  test('is revoked by its own company alone', async () => {
    const [admin, outsider, email] = [await world.admin(), await world.admin(), address()]
    const params = { id: (await invite(admin, email)).id }
    await expect(outsider.call(revokeInvitation, { params })).rejects.toMatchObject({ status: 404 })
    await expect(outsider.call(resendInvitation, { params })).rejects.toMatchObject({ status: 404 })
    expect(await open(admin)).toMatchObject([{ email }])
    await admin.call(revokeInvitation, { params })
    await expect(accept(await world.token(email, 'invitation_token'))).rejects.toMatchObject(
      INVALID,
    )
  })

  test('is refused for an address that is malformed, invited or in use', async () => {
    const [admin, email] = [await world.admin(), address()]
    await invite(admin, email)
    await expect(invite(admin, 'a@example.test,b@example.test')).rejects.toThrow('valid email')
    await expect(invite(admin, email)).rejects.toMatchObject({ code: 'already_invited' })
    await expect(invite(admin, admin.email)).rejects.toMatchObject({ code: 'email_taken' })

    const token = await world.token(email, 'invitation_token')
    await world.admin({ email })
    await expect(accept(token)).rejects.toMatchObject({ code: 'email_taken' })
  })
})

test('an account made without a mail server works at once, and still does with one', async () => {
  await world.server.restart({ SONDE_SMTP_URL: '' })
  const body = registration()
  const reply = await world.server.request(signUp, { body })
  expect(reply.headers.get('authorization')).toMatch(/^Bearer /)
  await world.server.restart()
  expect((await world.signIn(body.email, body.password)).token).toBeTruthy()
})
