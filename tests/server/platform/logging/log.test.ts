import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { sql } from 'kysely'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { createLog } from '../../../../server/src/platform/logging/log.ts'
import { rotateBlockList } from '../../../../src/contract/api/autopilot.ts'
import { getCollectorKey } from '../../../../src/contract/api/company-settings.ts'
import { createFeed } from '../../../../src/contract/api/feeds.ts'
import { requestPasswordReset, resetPassword } from '../../../../src/contract/api/recovery.ts'
import { signIn } from '../../../../src/contract/api/sign-in.ts'
import { signUp } from '../../../../src/contract/api/sign-up.ts'
import { registration } from '../../../support/api.ts'
import { enrol } from '../../../support/second-factor.ts'
import { startServer } from '../../../support/server.ts'
import { startSmtp } from '../../../support/smtp.ts'

let lines: string[]
const entries = () => lines.map((line) => JSON.parse(line))

beforeEach(() => {
  lines = []
  for (const stream of ['log', 'error'] as const) {
    vi.spyOn(console, stream).mockImplementation((line) => void lines.push(line))
  }
})
afterEach(() => vi.restoreAllMocks())

test('text is the default, drops lower levels, and lets nobody forge a line', () => {
  const log = createLog({ SONDE_LOG_LEVEL: 'warn' })
  log.info('Quiet')
  log.warn('A peer said: no\nSonde is ready\u001b[2J', { attempt: 2 })
  expect(lines).toEqual(['A peer said: no Sonde is ready [2J attempt=2'])
})

test.each([
  new Error('Could not reach https://feed.example/hunter-two/list?key=hunter-two'),
  new Error('postgres://sonde:hunter@two@db.example/sonde refused'),
  new Error('The model refused the key hunter-two'),
  new SyntaxError('Unexpected token, "{"password":"hunter"" is not valid JSON'),
])('a secret in an error is hidden: %s', (error) => {
  createLog({ SONDE_ASSISTANT_KEY: 'hunter-two' }).error('It failed', error)
  expect(lines).toEqual([expect.stringMatching(/^It failed: .*\[hidden\].*\n {4}at /)])
  expect(lines[0]).not.toContain('hunter')
})

test('JSON lines name each request by route and id, and hold no secret', async () => {
  const publisher = createServer((request, reply) => reply.writeHead(403).end(request.url))
  await once(publisher.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void publisher.close().closeAllConnections())
  const smtp = await startSmtp()
  onTestFinished(smtp.stop)
  const settings = {
    SONDE_LOG_FORMAT: 'json',
    SONDE_SECRET: 'the-secret-of-the-server-'.repeat(2),
    SONDE_OUTBOUND_ALLOW: '127.0.0.1',
  }
  const server = await startServer(settings, { log: undefined })
  onTestFinished(server.stop)
  const admin = await server.signUp()
  await server.restart(smtp.settings)
  const { email } = admin

  const guess = 'a-wrong-password-1'
  await server.request(signIn, { body: { user: { email, password: guess } } })
  const collectorKey = (await admin.call(getCollectorKey)).custom_collector_api_key!
  await fetch(`${server.url}/collectors/${crypto.randomUUID()}/dns/queries?key=${collectorKey}`, {
    method: 'POST',
    body: '[]',
  })
  const { domains_url } = await admin.call(rotateBlockList)
  await fetch(domains_url)

  const feedKey = 'the-key-of-a-feed'
  const url = `http://127.0.0.1:${(publisher.address() as AddressInfo).port}/${feedKey}?k=${feedKey}`
  await admin.call(createFeed, { body: { name: 'Ours', url } })
  await expect.poll(() => lines.join()).toContain('was not updated')
  const { key, backupCodes } = await enrol(admin)
  await smtp.next(email)

  await server.call(requestPasswordReset, { body: { user: { email } } })
  const { link } = await smtp.next(email)
  const reset_password_token = link.searchParams.get('reset_password_token')!
  await fetch(link)
  const password = 'a-new-password-2'
  const user = { password, password_confirmation: password, reset_password_token }
  await server.call(resetPassword, { body: { user } })

  // PostgreSQL quotes the value that it cannot read, here a password's hash.
  const { db } = server.services
  await sql`alter table users add constraint broken check (password_hash::uuid is null) not valid`.execute(
    db,
  )
  const failed = await server.request(signUp, { body: registration() })
  await sql`alter table users drop constraint broken`.execute(db)

  const request_id = failed.headers.get('x-request-id')
  await expect
    .poll(() => entries().filter((entry) => entry.request_id === request_id))
    .toMatchObject([
      { level: 'error', error: expect.stringContaining('invalid input syntax') },
      { level: 'info', method: 'POST', route: '/api/v1/users', status: 500, ip: '127.0.0.1' },
    ])
  expect(entries().map((entry) => entry.route)).toContain('/api/v1/block_lists/:secret/:file')
  const secrets = [
    ...[settings.SONDE_SECRET, new URL(smtp.settings.SONDE_SMTP_URL).password, '$argon2'],
    ...[admin.password, admin.token, guess, password, reset_password_token, key, ...backupCodes],
    ...[collectorKey, feedKey, domains_url.split('/').at(-2)!],
  ]
  expect(secrets.filter((secret) => lines.join().includes(secret))).toEqual([])
})
