import { afterAll, beforeAll, expect, test } from 'vitest'
import { ROUTES } from '../../../server/src/app/server/features.ts'
import { recordFindings } from '../../../server/src/incidents/store/record.ts'
import { askAssistant } from '../../../src/contract/api/assistant.ts'
import { listIncidents } from '../../../src/contract/api/incidents.ts'
import { createLabel, deleteLabel } from '../../../src/contract/api/labels.ts'
import { listMail, uploadMail } from '../../../src/contract/api/spambox.ts'
import { ASSISTANT_TOPICS } from '../../../src/contract/rules/assistant-questions.ts'
import { msg } from '../../../src/contract/i18n/message.ts'
import { TIER_CODES } from '../../../src/contract/rules/tiers.ts'
import { DAY } from '../../../src/contract/rules/wall-clock.ts'
import { eml } from '../../support/eml.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice, query, YEAR_2025 } from '../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const PLANTED = /zebra|okapi|10\.77\.\d+\.\d|77\.10\.in-addr|fd77:/gi
const DESK = { client: '10.77.1.7', clientName: 'zebra-desk', user: 'okapi' }
const TIME = '2025-03-05T10:07:00Z'

const setTier = (office, billing_tier: number, created_at = new Date()) =>
  server.services.db
    .updateTable('companies')
    .set({ billing_tier, created_at })
    .where('id', '=', office.companyId)
    .execute()

/** Machine names, users and addresses, from every kind of source. */
async function plant() {
  const office = await createOffice(server)
  const { services } = server
  await office.upload('indicators', 'bad.example\n')
  const inside = [
    'zebra-nas.lan',
    'zebra-desk.office.example',
    '10.77.2.9',
    '9.2.77.10.in-addr.arpa',
  ]
  await office.send(
    [
      ...['bad.example', 'malware.sonde.test', ...inside].map((name) => query(name, TIME, DESK)),
      query('bad.example', TIME, { client: 'fd77::7', clientName: 'zebra-phone' }),
    ],
    {
      rejected: 2,
      rejections: [
        { text: 'zebra-desk okapi 10.77.1.7', reason: msg('Bad {value}', { value: 'zebra-desk' }) },
        { text: 'fd77::7', reason: 'No time before okapi' },
      ],
    },
  )
  const scan = {
    ...DESK,
    threat: 'Network Scan' as const,
    adversary: DESK.client,
    destination: '10.77.2.9',
    collectorId: office.collectorId,
    time: Date.parse(TIME),
    events: 1,
    confirmed: false,
    evidence: { kind: 'scan', reason: msg('10.77.1.7 probed'), facts: { host: 'zebra-nas' } },
  }
  await recordFindings(services.db, services, office.companyId, [scan])
  await office.call(uploadMail, { file: eml('See http://bad.example/invoice') })
  const rows = [
    `${TIME},10.77.3.3,bad.example`,
    `${TIME},zebra-till!,a.example`,
    'okapi,10.77.3.3,a.example',
  ]
  const logs = [
    await office.upload('log', ['time,client,query', ...rows, ''].join('\n')),
    await office.upload('log', 'zebra-desk okapi 10.77.1.7\n'),
  ]
  const label = await office.call(createLabel, {
    body: { label: { name: 'Office', relevance: 2, collector_ids: [office.collectorId] } },
  })
  const [, incidents] = await office.call(listIncidents, { body: {} })
  const [, mails] = await office.call(listMail, { query: {} })
  const ids = [...incidents, ...logs, ...mails].map(({ id }) => id)
  return { office, label, incidents, ids: [...ids, office.collectorId] }
}

/** What each route that reads answers, with every record's id and every kind of filter. */
async function readEverything({ office, label, incidents, ids }) {
  const period = { ...YEAR_2025, timezone: 'UTC', question: 'Which machine?', count_matching: true }
  const searches = ['bad.example', 'lan', 'office.example', 'in-addr.arpa', '10.77.2.9']
  const bodies = [period, { ...period, labels: [label.id] }]
  const questions = [undefined, ...incidents.map(({ id }) => id)].flatMap((incident_id) =>
    ASSISTANT_TOPICS.map((topic) => ({ ...period, incident_id, topic })),
  )
  const replies: [route: string, text: string][] = []
  for (const { endpoint, reads } of ROUTES) {
    const { method, path } = endpoint
    if (method !== 'GET' && !(reads && path.includes(':company'))) continue
    const names = [...path.matchAll(/:(?!company)(\w+)/g)].map(([, name]) => name)
    const inputs = path.endsWith('/search')
      ? searches.map((destination) => ({ query: { ...YEAR_2025, destination } }))
      : method === 'GET'
        ? [{}]
        : [...bodies, ...(endpoint === askAssistant ? questions : [])].map((body) => ({ body }))
    for (const id of names.length > 0 ? ids : ['']) {
      const params = Object.fromEntries(names.map((name) => [name, id]))
      for (const input of inputs) {
        const response = await office.request(endpoint, { params, ...input })
        expect(response.status, path).toBeLessThan(500)
        expect([401, 429].includes(response.status) && path.includes(':company'), path).toBe(false)
        replies.push([`${method} ${path}`, await response.text()])
      }
    }
  }
  return replies
}

const leaks = (replies: [string, string][]) => [
  ...new Set(
    replies.flatMap(
      ([route, text]) => text.match(PLANTED)?.map((word) => `${route}: ${word}`) ?? [],
    ),
  ),
]

test('no route names a machine, a user or an address to a Free company', async () => {
  const planted = await plant()
  const paid = leaks(await readEverything(planted)).join('\n')
  for (const route of ['diagnostics', 'search', 'notifications', 'assistant', 'uploads', 'mails']) {
    expect(paid).toContain(route)
  }
  await setTier(planted.office, TIER_CODES.free)
  expect(leaks(await readEverything(planted))).toEqual([])
}, 300_000)

test('after a trial, a label of one address does not show through severity', async () => {
  const office = await createOffice(server)
  await office.upload('indicators', 'bad.example\n')
  await office.send([query('bad.example', TIME, DESK)])
  await server.services.db
    .updateTable('incidents')
    .set({ opened_at: new Date(Date.now() - 25 * DAY) })
    .where('company_id', '=', office.companyId)
    .execute()
  await setTier(office, TIER_CODES.trial, new Date(Date.now() - 30 * DAY))
  const severity = async () => (await office.call(listIncidents, { body: {} }))[1][0]?.severity
  const before = await severity()

  const { id } = await office.call(createLabel, {
    body: { label: { name: 'Guess', relevance: 3, ranges: [DESK.client] } },
  })
  await office.send([query('bad.example', TIME, DESK)])
  expect(await severity()).toBe(before)
  await office.call(deleteLabel, { params: { labelUuid: id } })
  expect(await severity()).toBe(before)
})
