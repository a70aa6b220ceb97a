import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { issueAuthToken, issueMspToken } from '../../server/src/tokens/entry-tokens.ts'
import { createSession, signIn, type Session } from '../../src/core/index.ts'
import { validateToken } from '../../src/core/wire/sign-in.ts'
import { createCaller, type Account } from './api.ts'
import { createProfile } from './core-environment.ts'
import { createClock, startServer, type TestServer } from './server.ts'

export const MINUTE = 60_000

export const becomes = (session: Session, status: string) =>
  expect.poll(() => session.$status.get()).toBe(status)

export function errorsOf(session: Session) {
  const codes: string[] = []
  session.on((event) => event.type === 'error' && codes.push(event.error.code))
  return codes
}

/** A customer manager with two customers, and the tokens that a partner's back end would mint. */
export async function createPartner(server: TestServer) {
  const manager = await server.signUp()
  const north = await server.signUp({ company_name: 'North' })
  const south = await server.signUp({ company_name: 'South' })
  const { db, clock } = server.services
  const role = 'customer_manager'
  await db.updateTable('users').set({ role }).where('id', '=', manager.user.id).execute()
  const supervisions = [north, south].map(({ company }) => ({
    manager_company_id: manager.company.id,
    company_id: company.id,
    created_at: clock.now(),
  }))
  await db.insertInto('supervisions').values(supervisions).execute()

  const mint = (uuid?: string) =>
    issueMspToken(server.services, manager.user.id, {
      managerCompanyId: manager.company.id,
      companyId: (uuid === south.company.uuid ? south : north).company.id,
      technician: 'Test Technician',
      readOnly: false,
    })
  return { manager, north, south, mint }
}

/** For one test file: a server whose clock can be moved, and sessions that end with their test. */
export function sessionBench(settings: Record<string, string> = {}) {
  const clock = createClock()
  const opened: Session[] = []
  const bench = {
    clock,
    server: undefined as unknown as TestServer,
    open(environment = createProfile().openTab(), more = {}) {
      opened.push(createSession({ environment, apiBase: bench.server.url, ...more }))
      return opened.at(-1)!
    },
    async signedIn({ keepLogin = false, account = undefined as Account | undefined } = {}) {
      account ??= await bench.server.signUp()
      const profile = createProfile()
      const tab = profile.openTab()
      const session = bench.open(tab)
      await signIn(session, { ...account, keepLogin })
      return { account, profile, tab, session }
    },
    /** Moves the browser's clock and the server's together. */
    pass(profile: ReturnType<typeof createProfile>, milliseconds: number) {
      clock.advance(milliseconds)
      profile.clock.advance(milliseconds)
    },
    isAccepted: async (token: string) =>
      (await createCaller(bench.server.url, token).request(validateToken)).ok,
    authToken: ({ user, company }: Account, payload = {}) =>
      issueAuthToken(
        bench.server.services,
        { id: user.id, company_id: company.id },
        { method: 'sso', ...payload },
      ),
  }
  beforeAll(async () => void (bench.server = await startServer(settings, { clock })))
  afterEach(() => opened.splice(0).forEach((session) => session.destroy()))
  afterAll(() => bench.server.stop())
  return bench
}
