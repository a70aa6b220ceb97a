import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { hashSecret } from '../../../../server/src/platform/secrets/sealing.ts'
import { createLoader, leaveMspSession, resumeSession } from '../../../../src/core/index.ts'
import { signInWithToken, signOut } from '../../../../src/core/index.ts'
import { splitUrl } from '../../../../src/core/runtime/session/url-state.ts'
import { keepVerifier } from '../../../../src/core/runtime/session/verifier.ts'
import { validateToken } from '../../../../src/contract/api/sign-in.ts'
import { createProfile } from '../../../support/core-environment.ts'
import { becomes, twoCustomers, errorsOf, MINUTE, sessionBench } from '../../../support/sessions.ts'

const bench = sessionBench()
const DAY = 24 * 60 * MINUTE

describe('sign in with token', () => {
  test('stores a normal user and gives true, then false for the same token', async () => {
    const account = await bench.server.signUp()
    const profile = createProfile()
    const tab = profile.openTab()
    const token = await bench.authToken(account)
    const session = bench.open(tab)
    expect(await signInWithToken(session, token)).toBe(true)
    expect(session.$user.get()).toMatchObject({ email: account.email, isMsp: false })
    expect([profile.storage.items.size, tab.tabStorage.items.size]).toEqual([1, 0])
    expect(await signInWithToken(bench.open(), token)).toBe(false)
  })

  test('stores an MSP user per tab when the MSP flag is set', async () => {
    const { mint } = await twoCustomers(bench.server)
    const profile = createProfile()
    const tab = profile.openTab()
    const session = bench.open(tab)
    expect(await signInWithToken(session, await mint(), { isMsp: true })).toBe(true)
    expect(session.$user.get().msp).toMatchObject({ read_only: false })
    expect([profile.storage.items.size, tab.tabStorage.items.size]).toEqual([0, 1])
  })

  test.each([true, false])('takes keep-signed-in (%s) from the session', async (keepLogin) => {
    const session = bench.open()
    await signInWithToken(
      session,
      await bench.authToken(await bench.server.signUp(), { keepLogin }),
    )
    expect(session.$user.get().keepLogin).toBe(keepLogin)
  })

  test('gives a first-time admin the tutorial', async () => {
    const account = await bench.server.signUp()
    const users = bench.server.services.db.updateTable('users').where('id', '=', account.user.id)
    await users.set({ sign_in_count: 0 }).execute()
    const session = bench.open()
    await signInWithToken(session, await bench.authToken(account))
    const expected = { role: 'admin', sign_in_count: 1, show_tutorial: true }
    expect(session.$user.get()).toMatchObject(expected)
  })

  test('a session is built from a readable token, and rejects another with "Failed"', async () => {
    const { token, email } = await bench.server.signUp()
    await expect(resumeSession(bench.open(), 'a.b.c')).rejects.toThrow(/^Failed$/)
    expect(await resumeSession(bench.open(), token)).toMatchObject({ email })
  })

  test('that is bound to a tab works in that tab alone', async () => {
    const verifierHash = hashSecret('tab-secret')
    const token = await bench.authToken(await bench.server.signUp(), { verifierHash })
    const profile = createProfile()
    const [starter, other] = [bench.open(profile.openTab()), bench.open(profile.openTab())]
    keepVerifier(starter, 'tab-secret')
    expect(await signInWithToken(other, token)).toBe(false)
    expect(await signInWithToken(starter, token)).toBe(true)
  })
})

describe('consumeUrl', () => {
  test('cleans the URL at once and signs in, even before the server is named', async () => {
    const token = await bench.authToken(await bench.server.signUp())
    const session = bench.open(undefined, { apiBase: undefined })
    expect(session.consumeUrl(`/a?x=1&auth_token=${token}#top`)).toBe('/a?x=1#top')
    session.configure({ apiBase: bench.server.url })
    expect(session.$status.get()).toBe('checking')
    await becomes(session, 'signed-in')
  })

  test('reports a refused token, for the login to show', async () => {
    const session = bench.open()
    const errors = errorsOf(session)
    session.consumeUrl('/?auth_token=unknown')
    await becomes(session, 'signed-out')
    expect([errors, session.$link.get().so]).toEqual([['invalid_token'], '401'])
  })

  test('keeps the newest mailed token and a subscription across a reload', () => {
    const tab = createProfile().openTab()
    const session = bench.open(tab)
    session.consumeUrl('/?reset_password_token=r&aws_subscription=s')
    expect(session.$link.get()).toEqual({ reset_password_token: 'r', aws_subscription: 's' })
    expect(bench.open(tab).$link.get()).toEqual(session.$link.get())
    session.consumeUrl('/?invitation_token=i')
    expect(bench.open(tab).$link.get()).toEqual({ invitation_token: 'i', aws_subscription: 's' })
    expect(bench.open(tab, { scope: 'other' }).$link.get()).toEqual({})
  })

  test('leaves the rest of any URL as it was spelt', () => {
    const parts = [fc.webPath(), fc.webQueryParameters(), fc.webFragments()] as const
    fc.assert(
      fc.property(...parts, (path, query, hash) => {
        const rest = `https://a.example${path}?q=${query}`
        expect(splitUrl(`${rest}&so=1&so=2#${hash}`)).toEqual([`${rest}#${hash}`, { so: '1' }])
      }),
      { seed: 1 },
    )
  })
})

describe('an MSP session', () => {
  async function twoTabs() {
    const partner = await twoCustomers(bench.server)
    const { profile, account } = await bench.signedIn()
    const tabs = [profile.openTab(), profile.openTab()]
    const sessions = tabs.map((tab) => bench.open(tab))
    for (const [index, company] of [partner.north, partner.south].entries()) {
      const token = await partner.mint(company.uuid)
      sessions[index].consumeUrl(`/?msp_auth_token=${token}&supervised-company=${company.uuid}`)
      await becomes(sessions[index], 'signed-in')
    }
    return { ...partner, profile, account, tabs, sessions }
  }

  test('is preferred by the session check, and two tabs hold two customers', async () => {
    const { profile, tabs } = await twoTabs()
    const reloaded = [...tabs, profile.openTab()].map((tab) => bench.open(tab))
    const names = () => reloaded.map((session) => session.$company.get()?.name)
    await expect.poll(names).toEqual(['North', 'South', 'Test Company'])
  })

  test('is cleared with the ordinary user by a sign-out, which ends both', async () => {
    const { profile, tabs, sessions } = await twoTabs()
    const tokens = sessions[0].users.all().map(({ token }) => token)
    expect(await signOut(sessions[0])).toBe(true)
    expect([profile.storage.items.size, tabs[0].tabStorage.items.size]).toEqual([0, 0])
    expect(await Promise.all(tokens.map(bench.isAccepted))).toEqual([false, false])
    expect(sessions[1].$company.get().name).toBe('South')
  })

  test('uncovers the ordinary user when it is left', async () => {
    const { account, sessions } = await twoTabs()
    await leaveMspSession(sessions[0])
    expect(sessions[0].$user.get().email).toBe(account.email)
  })

  test('does not stand in for a customer whose link was refused', async () => {
    const { sessions, mint, north, south } = await twoTabs()
    const entry = { isMsp: true, company: south.uuid }
    expect(await signInWithToken(sessions[0], await mint(north.uuid), entry)).toBe(false)
    expect(sessions[0].$user.get().isMsp).toBe(false)
  })
})

describe('getToken', () => {
  async function embed() {
    const partner = await twoCustomers(bench.server)
    const profile = createProfile()
    const tab = profile.openTab()
    const getToken = vi.fn(({ company }) => partner.mint(company))
    const session = bench.open(tab, { getToken, company: partner.north.uuid })
    await becomes(session, 'signed-in')
    return { ...partner, profile, tab, getToken, session }
  }

  test('holds two customers side by side, in memory only', async () => {
    const { profile, tab, getToken, session, south } = await embed()
    const beside = bench.open(tab, { getToken, company: south.uuid })
    await becomes(beside, 'signed-in')
    expect([session, beside].map((one) => one.$company.get().name)).toEqual(['North', 'South'])
    expect([profile.storage.items.size, tab.tabStorage.items.size]).toEqual([0, 0])
    await signOut(beside)
    expect(session.$status.get()).toBe('signed-in')
  })

  test('neither uses nor signs out the stored user', async () => {
    const { mint } = await twoCustomers(bench.server)
    const { tab, profile } = await bench.signedIn()
    const session = bench.open(tab, { getToken: () => mint() })
    await expect.poll(() => session.$company.get()?.name).toBe('North')
    await signOut(session)
    expect(profile.storage.items.size).toBe(1)
  })

  test('is called again when the company changes, and not for a new function', async () => {
    const { getToken, session, south } = await embed()
    session.configure({ getToken: (request) => getToken(request) })
    session.configure({ company: south.uuid })
    expect(session.$user.get()).toBeUndefined()
    await expect.poll(() => session.$company.get()?.name).toBe('South')
    expect(getToken).toHaveBeenCalledTimes(2)
  })

  test('is ignored when it answers late for the previous company', async () => {
    const { getToken, session, north, south, mint, profile } = await embed()
    let answer: (token: string) => void
    getToken.mockReturnValueOnce(new Promise((resolve) => (answer = resolve)))
    session.configure({ company: south.uuid })
    await expect.poll(() => getToken.mock.calls).toHaveLength(2)
    session.configure({ company: north.uuid })
    answer(await mint(south.uuid))
    await expect.poll(() => session.$company.get()?.name).toBe('North')
    expect(profile.count('/users/token_sign_in')).toBe(2)
  })

  test('is called once for all the calls that find the token lapsed', async () => {
    const { getToken, session } = await embed()
    bench.clock.advance(8 * DAY)
    await Promise.all([1, 2, 3].map(() => session.call(validateToken)))
    expect(getToken).toHaveBeenCalledTimes(2)
  })

  test.each([
    ['throws', () => JSON.parse('partner-secret')],
    ['rejects', () => Promise.reject(new Error('partner-secret'))],
    ['returns nothing', async () => undefined],
  ])('that %s is reported with a stable code, and tried again', async (_, fail) => {
    const { mint } = await twoCustomers(bench.server)
    const profile = createProfile()
    const getToken = vi.fn(() => mint()).mockImplementationOnce(fail)
    const session = bench.open(profile.openTab(), { getToken })
    const errors = errorsOf(session)
    await becomes(session, 'signed-out')
    expect(errors).toEqual(['get_token_failed'])
    expect(session.$error.get().message).not.toContain('partner-secret')
    profile.clock.advance(15_000)
    await becomes(session, 'signed-in')
  })

  test('whose token is refused is called again by a panel’s retry', async () => {
    const { mint } = await twoCustomers(bench.server)
    const getToken = vi.fn(() => mint()).mockResolvedValueOnce('unknown')
    const loader = createLoader(bench.open(undefined, { getToken }), { load: async () => 'data' })
    loader.$state.listen(() => {})
    await expect.poll(() => loader.$state.get().error?.code).toBe('invalid_token')
    loader.refresh()
    await expect.poll(() => loader.$state.get().data).toBe('data')
  })

  test('that fails leaves a good token in use, but not an ended one', async () => {
    const { getToken, session } = await embed()
    getToken.mockRejectedValue(new Error('down'))
    expect(await session.refresh()).toBe(false)
    expect(session.$status.get()).toBe('signed-in')
    bench.clock.advance(8 * DAY)
    await expect(session.call(validateToken)).rejects.toMatchObject({ code: 'get_token_failed' })
    await becomes(session, 'signed-out')
  })
})
