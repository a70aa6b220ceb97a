import { describe, expect, it } from 'vitest'
import { createAppliance } from '../../../../src/contract/api/appliances.ts'
import { createGateway } from '../../../../src/contract/api/gateways.ts'
import { loadSample } from '../../../../src/contract/api/sample.ts'
import { getUser } from '../../../../src/contract/api/user.ts'
import { createWizardExit } from '../../../../src/core/collectors/wizard/exit.ts'
import { createGatewaySetup } from '../../../../src/core/collectors/wizard/gateway-setup.ts'
import { createNavigationMemory } from '../../../../src/core/collectors/wizard/navigation.ts'
import { createQuestionnaire } from '../../../../src/core/collectors/wizard/questionnaire.ts'
import { becomes, sessionBench, twoCustomers } from '../../../support/sessions.ts'
import { createOffice, query } from '../../../support/traffic.ts'

const DAY = 24 * 60 * 60 * 1000
const bench = sessionBench()

async function ask(session) {
  const model = createQuestionnaire(session)
  model.$state.listen(() => {})
  await expect.poll(() => model.$state.get().status).not.toBe('loading')
  return { ...model, now: () => model.$state.get() }
}

async function outcomeFor(account) {
  const { status, failed } = (await ask((await bench.signedIn({ account })).session)).now()
  return failed ? 'failed' : status
}

describe('the answers', () => {
  it('"Not able to" enables Next and leads to the gateways', async () => {
    const { now, setAble } = await ask((await bench.signedIn()).session)
    expect(now().next).toBeUndefined()
    setAble(false)
    expect(now().next).toEqual({ view: '/start/gateways', state: {} })
  })

  it.each([
    ['firewall', ['firewall-log']],
    ['proxy', ['proxy-log']],
    ['dns', ['dns-queries', 'dns-packets', '']],
  ])('"Able to" with %s needs a device, then leads to that flow', async (collect, categories) => {
    const { now, ...model } = await ask((await bench.signedIn()).session)
    model.setAble(true)
    expect(now().next).toBeUndefined()
    model.setCollect(collect)
    await expect.poll(() => now().options.length).toBeGreaterThan(0)
    expect(now().next).toBeUndefined()
    expect([...new Set(now().options.map(({ state }) => state.category))]).toEqual(categories)
    const { value, state } = now().options.at(-1)
    model.setConnect(value)
    expect(now().next).toEqual({ view: `/start/appliance-${collect}`, state })

    model.setCollect(collect === 'dns' ? 'proxy' : 'dns')
    expect(now().next).toBeUndefined()
  })

  it('"Continue without visibility" clears the flag, and nothing is asked again', async () => {
    const { session, account } = await bench.signedIn()
    expect(await createWizardExit(session).leave()).toBe(true)
    const user = await account.call(getUser, { params: { id: account.user.id } })
    expect(user.show_tutorial).toBe(false)
    expect((await ask(session)).now().status).toBe('not-offered')
  })
})

describe('the check before asking', () => {
  it('ends the tutorial when a gateway exists', async () => {
    const account = await bench.server.signUp()
    await account.call(createGateway, {
      body: { gateway: { name: 'Office', addresses: ['10.9.0.1'] } },
    })
    expect(await outcomeFor(account)).toBe('already-collecting')
  })

  it('still asks after a step back from that gateway, though its list comes later', async () => {
    const { session, account } = await bench.signedIn()
    await account.call(createGateway, {
      body: { gateway: { name: 'Office', addresses: ['10.9.0.2'] } },
    })
    const setup = createGatewaySetup(session, true)
    setup.$state.listen(() => {})
    setup.dispose()
    await expect.poll(() => setup.$state.get().status).toBe('success')
    expect((await ask(session)).now().status).toBe('ask')
  })

  it('ends the tutorial when an appliance exists', async () => {
    const account = await bench.server.signUp()
    await account.call(createAppliance, {
      body: { appliance: { name: 'Office', source: 'proxy-log' } },
    })
    expect(await outcomeFor(account)).toBe('already-collecting')
  })

  it.each([
    [6.9, 'already-collecting'],
    [7.1, 'ask'],
  ])('with traffic %s days old gives %s', async (days, outcome) => {
    const office = await createOffice(bench.server)
    await office.send([query('news.example', new Date(Date.now() - days * DAY).toISOString())])
    expect(await outcomeFor(office)).toBe(outcome)
  })

  it('does not count sample data as traffic', async () => {
    const account = await bench.server.signUp()
    expect((await account.call(loadSample)).events).toBeGreaterThan(0)
    expect(await outcomeFor(account)).toBe('ask')
  })

  it('warns of a load failure, still takes answers, and recovers on a retry', async () => {
    const { session, profile } = await bench.signedIn()
    profile.network.online = false
    const { now, setAble, retry } = await ask(session)
    setAble(false)
    expect(now()).toMatchObject({ status: 'ask', failed: true, next: { view: '/start/gateways' } })
    profile.network.online = true
    retry()
    await expect.poll(now).toMatchObject({ status: 'ask', failed: false })
  })

  it('sends an MSP user away', async () => {
    const { mint } = await twoCustomers(bench.server)
    const session = bench.open(undefined, { getToken: () => mint() })
    await becomes(session, 'signed-in')
    expect((await ask(session)).now().status).toBe('not-offered')
  })
})

describe('moving between screens', () => {
  it('keeps the state and the way back through a reload', async () => {
    const { session, tab } = await bench.signedIn()
    const state = { label: 'DNS Resolver', category: '' }
    createNavigationMemory(session).remember('/start', '/start/appliance-dns', state)
    const reloaded = bench.open(tab)
    await becomes(reloaded, 'signed-in')
    const memory = createNavigationMemory(reloaded)
    expect(memory.stateAt('/start/appliance-dns')).toEqual(state)
    expect(memory.before('/start/appliance-dns')).toBe('/start')
  })

  it.each([
    ['/start/advance-mode', '/start'],
    ['/start/advance-mode/appliances', '/start/advance-mode'],
    ['/start/gateways', '/start/advance-mode'],
    ['/advance-tutorial/appliance-proxy', '/advance-tutorial/advance-mode/appliances'],
  ])('goes back from a direct link to %s to %s', (view, before) => {
    expect(createNavigationMemory(bench.open()).before(view)).toBe(before)
  })
})
