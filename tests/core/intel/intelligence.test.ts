import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { listFeeds } from '../../../src/contract/api/feeds.ts'
import { createFeedOffer } from '../../../src/core/collectors/wizard/feed-offer.ts'
import { createIncidentList } from '../../../src/core/threats/incidents/list.ts'
import { createAllowList } from '../../../src/core/intel/allow-list.ts'
import { createFeedForm, createFeeds, feedValues } from '../../../src/core/intel/feeds.ts'
import { createMailAlerts } from '../../../src/core/intel/mail-alerts.ts'
import { createWebhooks } from '../../../src/core/intel/webhooks.ts'
import type { Loader } from '../../../src/core/runtime/loader/loader.ts'
import { sessionBench } from '../../support/sessions.ts'

const heard = new Map<string, IncomingHttpHeaders>()
const peer = createServer((request, response) => {
  heard.set(request.url!, request.headers)
  response.end('one.example\ntwo.example\n')
})
await once(peer.listen(0, '127.0.0.1'), 'listening')
afterAll(() => void peer.close())

const peerUrl = `http://127.0.0.1:${(peer.address() as AddressInfo).port}`
const bench = sessionBench({ SONDE_FEED_MIRROR: peerUrl, SONDE_OUTBOUND_ALLOW: '127.0.0.1' })
const patiently = { timeout: 30_000 }

/** The browser's clock is kept moving, since a loader pauses between reloads. */
async function signedIn() {
  const { session, profile } = await bench.signedIn()
  const ticking = setInterval(() => profile.clock.advance(300), 50)
  onTestFinished(() => clearInterval(ticking))
  return session
}

function watch<Data>(loader: Loader<Data>) {
  loader.$state.subscribe(() => undefined)
  return () => loader.$state.get().data
}

test('the list of incidents is on the page that its filter names', async () => {
  const model = createIncidentList(await signedIn(), 'state=open&page=3')
  expect(model.list.$query.get().page).toBe(3)
  for (const [filter, page] of [
    ['type=C2C&page=2', 2],
    ['type=Spam', 1],
    ['page=-1', 1],
    ['page=x', 1],
  ] as const) {
    model.setFilter(filter)
    expect(model.list.$query.get().page, filter).toBe(page)
  }
})

test('a public feed is turned on, counted and turned off', async () => {
  const feeds = createFeeds(await signedIn())
  const all = watch(feeds)
  const nocoin = () => all()?.find(({ id }) => id === 'nocoin')
  await feeds.enable('nocoin')
  await expect.poll(nocoin, patiently).toMatchObject({ enabled: true, indicators: 2 })
  await feeds.remove('nocoin')
  await expect.poll(nocoin, patiently).toMatchObject({ enabled: false })
})

test('the wizard offers the feeds with no key, and turns on the ticked ones when the admin goes on', async () => {
  const session = await signedIn()
  const offer = createFeedOffer(session)
  const offered = watch(offer)
  const enabled = async () =>
    (await session.call(listFeeds)).feeds.filter((feed) => feed.enabled).map(({ id }) => id)
  await expect.poll(offered, patiently).toHaveLength(6)
  for (const { id } of offered()!) offer.tick(id, id === 'feodo')
  expect(await enabled()).toEqual([])
  expect(createFeedOffer(session).$choice.get().unticked).toHaveLength(5)
  let wentOn = false
  await offer.accept(() => (wentOn = true))
  expect([wentOn, await enabled()]).toEqual([true, ['feodo']])
  await expect.poll(watch(createFeedOffer(session)), patiently).toEqual([])
})

test('an edit of an own feed keeps its URL and credentials unless told otherwise', async () => {
  const session = await signedIn()
  const feeds = createFeeds(session)
  const all = watch(feeds)
  const own = () => all()?.find(({ catalogue }) => !catalogue)

  async function save(values: object) {
    heard.delete('/own')
    const form = createFeedForm(session, feeds, own()?.id)
    expect(await form.submit({ ...feedValues(own()), ...values })).toBe(true)
    await expect.poll(() => heard.has('/own'), patiently).toBe(true)
    await expect.poll(own, patiently).toMatchObject({ indicators: 2, refreshing: false })
  }

  await save({ name: 'Ours', url: `${peerUrl}/own`, credentials: 'token', token: 'dummy' })
  await save({ name: 'Renamed' })
  expect(heard.get('/own')?.authorization).toBe('Bearer dummy')
  await save({ credentials: 'none' })
  expect(heard.get('/own')).not.toHaveProperty('authorization')
})

test('a webhook’s secret is held until dismissed, and a test delivery reports back', async () => {
  const webhooks = createWebhooks(await signedIn())
  const all = watch(webhooks)
  await webhooks
    .createForm()
    .submit({ name: 'Tickets', url: `${peerUrl}/hook`, lowest_severity: 'high' })
  const { id, secret } = webhooks.$secrets.get()[0]!
  expect(secret).toMatch(/^whsec_/)
  await webhooks.test(id)
  await expect
    .poll(() => all()?.[0]?.last_result, patiently)
    .toMatchObject({ ok: true, status: 200 })
  await webhooks.rotateSecret(id)
  expect(webhooks.$secrets.get().map((shown) => shown.secret === secret)).toEqual([false])
  webhooks.dismissSecret(id)
  expect(webhooks.$secrets.get()).toEqual([])
})

test('mail settings list the company’s users and save the lowest severity', async () => {
  const alerts = createMailAlerts(await signedIn())
  const settings = watch(alerts)
  await expect.poll(() => settings()?.members, patiently).toHaveLength(1)
  await alerts.form.submit({ recipients: '', lowest_severity: 'high', health: 'true' })
  await expect.poll(() => settings()?.lowest_severity, patiently).toBe('high')
})

test('a second allow-list entry for one name is refused at its field', async () => {
  const { form } = createAllowList(await signedIn())
  expect(await form.submit({ value: 'safe[.]example', note: '' })).toBe(true)
  expect(await form.submit({ value: 'safe.example', note: '' })).toBe(false)
  expect(form.$state.get().errors).toEqual({ value: 'safe.example is already on the allow-list' })
})
