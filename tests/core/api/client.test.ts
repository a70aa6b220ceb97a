import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { readOperations } from '../../../scripts/manifest/operations.ts'
import { bindEndpoints } from '../../../src/core/api/client.ts'
import type { ClientOptions } from '../../../src/core/api/types.ts'
import { createSession, signIn, systemClock } from '../../../src/core/index.ts'
import { createAccount, type Account } from '../../support/api.ts'
import { startServer, type TestServer } from '../../support/server.ts'

const endpoints = Object.fromEntries((await readOperations()).map((one) => [one.name, one.value]))
const createClient = (options: ClientOptions) => bindEndpoints(endpoints, options)

let server: TestServer, account: Account, admin: ReturnType<typeof createClient>

beforeAll(async () => {
  server = await startServer()
  account = await createAccount(server.url)
  admin = createClient({ apiBase: server.url, apiKey: account.token, company: account.company.id })
  await admin.loadSample()
})
afterAll(() => server.stop())

it('works on incidents with an API key, within its scopes', async () => {
  const scopes = ['incidents:read', 'incidents:write']
  const { key } = await admin.createApiKey({ body: { name: 'Tickets', scopes } })
  const sonde = createClient({ apiBase: server.url, apiKey: key, company: account.company.uuid })
  const [, [{ id }]] = await sonde.listIncidentQueue({ query: { states: ['open', 'muted'] } })
  const body = { ids: [id], assignee: 'Service desk' }
  expect(await sonde.changeIncidents({ body })).toEqual({ changed: 1 })
  expect(JSON.stringify(await sonde.getIncident({ params: { incidentUuid: id } }))).toContain(
    'Service desk',
  )
  await expect(sonde.listLabels()).rejects.toMatchObject({
    status: 403,
    code: 'insufficient_scope',
  })
})

it('calls as a session’s user, until the session ends', async () => {
  const environment = { fetch, clock: systemClock }
  const session = createSession({ apiBase: server.url, environment })
  onTestFinished(session.destroy)
  const sonde = createClient({ session })
  await signIn(session, account)
  expect(await sonde.getCompany()).toMatchObject({ uuid: account.company.uuid })
  session.destroy()
  await expect(sonde.getCompany()).rejects.toMatchObject({ code: 'unconfigured' })
})

it('sends records to a collector, and passes on that API’s refusals', async () => {
  const collector = await admin.createCollector({
    body: { collector: { name: 'Script', source: 'dns-queries' } },
  })
  const { custom_collector_api_key: apiKey } = await admin.rotateCollectorKey()
  const record = { timestamp: new Date().toISOString(), client_ip: '10.0.0.1', name: 'a.example' }
  const input = { params: { collectorUuid: collector.id }, body: [record, {}] }
  const sonde = createClient({ apiBase: server.url, apiKey })
  expect(await sonde.sendDnsQueries(input)).toMatchObject({ accepted: 1, rejected: 1 })
  await expect(sonde.sendDnsQueries({ ...input, token: 'wrong' })).rejects.toMatchObject({
    code: expect.not.stringMatching('http_error'),
    message: expect.stringMatching(/key/i),
  })
})

it('gives downloads as text or as a Blob', async () => {
  const query = { from: new Date(Date.now() - 864e5).toISOString(), to: new Date().toISOString() }
  expect((await admin.exportEvents({ query })).split('\n').length).toBeGreaterThan(2)
  const params = { tenant: account.company.uuid }
  expect(await admin.getSsoMetadata({ params })).toContain('EntityDescriptor')

  const { url } = await admin.createCompanyExport()
  const token = new URL(url).searchParams.get('token')
  const archive: Blob = await admin.downloadCompanyExport({ query: { token } })
  expect(await archive.slice(0, 2).text()).toBe('PK')
})

it('streams the assistant’s answer', async () => {
  const [, [{ id }]] = await admin.listIncidentQueue()
  const body = { question: 'What happened?', incident_id: id }
  const events = []
  for await (const event of await admin.askAssistant({ body })) events.push(event)
  expect([events[0], events.at(-1)]).toMatchObject([{ source: 'rules' }, { end: 'complete' }])
})

it('words refusals in its language', async () => {
  const refusal = (language: string) =>
    createClient({ apiBase: server.url, language })
      .listApiKeys()
      .catch((error) => error)
  const [english, spanish] = await Promise.all(['en', 'es'].map(refusal))
  expect([english.status, spanish.status]).toEqual([401, 401])
  expect(spanish.message).not.toBe(english.message)
})

it('names what the calling code left out', async () => {
  expect(() => createClient({ apiBase: 'sonde.example' })).toThrow(/apiBase/)
  await expect(createClient({ apiBase: server.url }).listLabels()).rejects.toThrow(/companyId/)
  for (const params of [undefined, { incidentUuid: '..' }]) {
    await expect(admin.getIncident({ params })).rejects.toThrow('params.incidentUuid')
  }
})
